import type { RunEnding } from '../../hermes/cron-entries.ts';
import { entryFrom, type RunEpisode, type RunParts } from './join.ts';
import type { RunRecord } from './runs.ts';

/** A row of `run_records`. */
export type RecordRow = Omit<RunRecord, 'notices' | 'by_reflex'> &
  Pick<RunEpisode, 'notices' | 'by_reflex' | 'forgotten'> & { until: number };

/** Where the sources differ, the one that knows more comes first. */
const PRECEDENCE: RunEnding[] = [
  'refused',
  'script_failed',
  'no_reply',
  'failed',
  'interrupted',
  'skipped',
  'silent',
  'reported',
  'completed',
  'running',
];
const WENT_WRONG = new Set(PRECEDENCE.slice(0, PRECEDENCE.indexOf('skipped')));

function endingOf(run: RunParts): RunEnding {
  const said = run.entries.flatMap(({ source, ending }) => (source === 'session' ? [] : ending));
  const own = (run.episodes.at(-1) ?? entryFrom(run, 'session'))?.ending ?? 'unknown';
  const wentWell = said.some((ending) => ending === 'reported' || ending === 'silent');
  // A session with no answer in it looks the same while the run goes on, once it has failed, and when it was cut off.
  if (own === 'running' && said.includes('failed')) return 'no_reply';
  if (own === 'no_reply' && said.includes('interrupted')) return 'interrupted';
  const endings = wentWell && WENT_WRONG.has(own) ? said : [...said, own];
  return PRECEDENCE.find((ending) => endings.includes(ending)) ?? 'unknown';
}

function sum(values: (number | null)[]): number | null {
  return values.reduce((total, value) => (value === null ? total : (total ?? 0) + value), null);
}

/** `modelError` gives the cause of a session's last failed call to the model. */
export function recordOf(
  job: string,
  run: RunParts,
  modelError: (session: string) => string | null,
): RecordRow {
  const { at, until, episodes, entries } = run;
  const [first, last] = [episodes[0], episodes.at(-1)];
  const [execution, output, status] = (['execution', 'output', 'status'] as const).map((source) =>
    entryFrom(run, source),
  );
  const ending = endingOf(run);
  const said = [execution, status, output].find((entry) => entry?.error && entry.ending !== 'unknown')?.error;
  const isDelivered = ending === 'reported' && entries.some(({ delivery }) => delivery === 'delivered');
  const undelivered = entries.filter(({ delivery }) => delivery === 'failed');
  return {
    id: last?.episode_id ?? `${job}@${at}`,
    job,
    at,
    until,
    forgotten: Number([...episodes, ...entries].some(({ forgotten }) => forgotten)),
    duration_ms: execution?.ended_at
      ? execution.ended_at - execution.at
      : first && last?.ended_at
        ? last.ended_at - first.at
        : null,
    episode_id: last?.episode_id ?? null,
    output: output?.key ?? null,
    ending,
    error: WENT_WRONG.has(ending) ? (said ?? (last ? modelError(last.session_id) : null)) : null,
    script_error: first?.script_error ?? null,
    notices: JSON.stringify([...new Set(episodes.flatMap(({ notices }) => JSON.parse(notices) as string[]))]),
    delivery: undelivered.length > 0 ? 'failed' : isDelivered ? 'delivered' : null,
    delivery_error: undelivered.find(({ delivery_error }) => delivery_error)?.delivery_error ?? null,
    by_reflex: Number(episodes.some(({ by_reflex }) => by_reflex)),
    api_calls: sum(episodes.map(({ api_calls }) => api_calls)) ?? 0,
    tokens: sum(episodes.map(({ tokens }) => tokens)),
    cost_usd: sum(episodes.map(({ cost_usd }) => cost_usd)),
  };
}
