import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api.ts';

/** What the turn ended in, once its episode has been read. */
export function EpisodeReply({ episodeId, by }: { episodeId: string; by: 'reflex' | 'model' }): ReactNode {
  const reply = useQuery(api.outcomes.timeline.queryOptions({ input: { id: episodeId } })).data?.episode
    .reply;
  if (!reply) return null;
  return (
    <div className="card stack">
      <span className="muted">The {by} replied</span>
      <pre className="decision-text" tabIndex={0}>
        {reply}
      </pre>
    </div>
  );
}
