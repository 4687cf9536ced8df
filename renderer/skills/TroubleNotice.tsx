import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type EpisodeLink, links } from '../../shared/links.ts';
import { type Drift, driftInWords, type TrackRecord } from '../../shared/record.ts';
import { Notice } from '../ui/layout.tsx';

interface Props {
  record: TrackRecord;
  drift: Drift | null;
  scope: EpisodeLink;
  action?: ReactNode;
}

/** Says at the top of a page that it is failing, or has drifted. */
export function TroubleNotice({ record, drift, scope, action }: Props): ReactNode {
  if (!record.failing && !drift) return null;
  const link = links.episodes(drift ? { ...scope, since: drift.at } : { ...scope, outcome: 'failure' });
  return (
    <Notice tone={record.failing ? 'bad' : 'warn'} action={action}>
      {record.failing && <strong>It {record.failing}. </strong>}
      {drift &&
        `Its ${drift.cause && record.failing?.includes(drift.cause) ? drift.shifts.join(', and ') : driftInWords(drift)}. `}
      <Link href={link} className="evidence-link">
        See the episodes
      </Link>
    </Notice>
  );
}
