import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Window } from '../../shared/time.ts';
import { dollars, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { count, duration } from '../ui/format.tsx';
import { Stat } from '../ui/layout.tsx';

export function savedNote(calls: number, cost_usd: number | null = null): string {
  return plural(Math.round(calls), 'model call') + (cost_usd === null ? '' : `, about ${dollars(cost_usd)}`);
}

/** What reflexes saved; nothing until one has run. `listed` is the number of runs in the rows beneath it. */
export function SavingsPanel({ days, listed = Infinity }: Window & { listed?: number }): ReactNode {
  const saved = useQuery(api.routing.savings.queryOptions({ input: { days } })).data;
  if (!saved?.runs) return null;
  const link = links.decisionsWhere({ show: 'ran' });
  return (
    <div className="stats">
      <Stat
        label="Served with no model"
        value={count(saved.answered_runs)}
        note={`of ${plural(saved.runs, 'run')}${saved.runs > listed ? `, ${count(saved.runs - listed)} by removed reflexes` : ''}`}
        link={links.decisionsWhere({ show: 'answered' })}
      />
      <Stat
        label="Handed to the model"
        value={count(saved.handed_over_runs)}
        note="with the steps done"
        link={links.decisionsWhere({ show: 'handed_over' })}
      />
      <Stat
        label="Tokens saved"
        value={count(saved.tokens && Math.round(saved.tokens))}
        note={savedNote(saved.calls, saved.cost_usd)}
        link={link}
      />
      <Stat label="Time saved" value={duration(saved.time_ms && Math.max(0, saved.time_ms))} link={link} />
    </div>
  );
}

/** Whether hinted turns in fact took fewer calls than the episodes that their hints came from. */
export function HintEffectNote({ route }: { route: 'FAST' | 'HYBRID' }): ReactNode {
  const effect = useQuery(api.routing.savings.queryOptions({ input: {} })).data?.hints.find(
    (each) => each.route === route,
  );
  if (!effect) return <p>No turn has had such a hint yet.</p>;
  const { turns, calls, calls_before, fewer, more } = effect;
  return (
    <p>
      <Link href={links.decisionsWhere({ show: 'hinted' })}>{plural(turns, 'hinted turn')}</Link>: {fewer}{' '}
      took fewer model calls than the episode behind the hint, and {more} more. On average {count(calls)},
      against {count(calls_before)}.
    </p>
  );
}
