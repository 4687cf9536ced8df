import { HOUR_MS } from '../../../shared/time.ts';
import type { CronEntry, RunEnding } from '../../hermes/cron-entries.ts';

/** An entry as the desk keeps it, without its report. */
export interface KeptEntry extends Required<Omit<CronEntry, 'prompted' | 'report'>> {
  prompted: number;
  forgotten: number;
}

/** A row of `run_episodes`. */
export interface RunEpisode {
  job: string;
  at: number;
  episode_id: string;
  session_id: string;
  ended_at: number | null;
  ending: RunEnding;
  forgotten: number;
  script_error: string | null;
  /** A JSON array. */
  notices: string;
  by_reflex: number;
  api_calls: number;
  tokens: number | null;
  cost_usd: number | null;
}

/** All that belongs to one run, and the times of the first and the last of it. */
export interface RunParts {
  at: number;
  until: number;
  episodes: RunEpisode[];
  entries: KeptEntry[];
}

/** File names and log lines give whole seconds. */
const SECOND_MS = 999;
/** From the model's last word to the output file, and from that to the end of the delivery. */
const CLOSING_MS = 300_000;
/** A session that has no answer shows no end, and Hermes may have waited and tried again for long. */
const WAITING_MS = HOUR_MS;
/** Hermes 0.10 stamps a session's messages when it saves them, which can be after the run's other traces. */
const EARLY_MS = 60_000;

export const entryFrom = ({ entries }: RunParts, source: CronEntry['source']): KeptEntry | undefined =>
  entries.find((entry) => entry.source === source);

function add(run: RunParts, part: RunEpisode | KeptEntry): RunParts {
  if ('source' in part) run.entries.push(part);
  else run.episodes.push(part);
  run.at = Math.min(run.at, part.at);
  run.until = Math.max(run.until, part.at, part.ended_at ?? 0);
  return run;
}

const runOf = (part: RunEpisode | KeptEntry): RunParts =>
  add({ at: part.at, until: part.at, episodes: [], entries: [] }, part);

/** Whether what was written at that time can still be the run's. */
function reaches(run: RunParts, at: number): boolean {
  const execution = entryFrom(run, 'execution');
  if (execution?.ended_at) return at <= execution.ended_at + SECOND_MS;
  const isClosed =
    run.entries.some((each) => each !== execution && (each.source !== 'session' || each.ended_at)) ||
    run.episodes.at(-1)?.ended_at;
  return at <= run.until + (isClosed ? CLOSING_MS : WAITING_MS);
}

function takes(run: RunParts, part: RunEpisode | KeptEntry): boolean {
  if (!('source' in part)) {
    const [first] = run.episodes;
    return first ? first.session_id === part.session_id : reaches(run, part.at);
  }
  if (part.source === 'session' && run.episodes.length > 0) return false;
  if (part.source !== 'log' && entryFrom(run, part.source)) return false;
  // The output of a run that never reached the model is no session's.
  const isSessionless = part.source === 'output' && !part.prompted && part.ending !== 'unknown';
  return !(isSessionless && run.episodes.length > 0) && reaches(run, part.at);
}

const byTime = (a: { at: number }, b: { at: number }): number => a.at - b.at;

/** Gives each part to the run in which it was written, or makes a run of it. Both lists are in order of time. */
function place(runs: RunParts[], parts: (RunEpisode | KeptEntry)[]): RunParts[] {
  const placed: RunParts[] = [];
  let next = 0;
  for (const part of parts) {
    const source = 'source' in part ? part.source : 'episode';
    const latest = part.at + (source === 'output' || source === 'log' ? SECOND_MS : 0);
    for (let run = runs[next]; run && run.at <= latest; run = runs[++next]) placed.push(run);
    const [current, previous, coming] = [placed.at(-1), placed.at(-2), runs[next]];
    // A run by hand may have begun and ended within a scheduled one.
    const around = previous && part.at <= previous.until ? previous : undefined;
    const leeway = coming && entryFrom(coming, 'execution') ? SECOND_MS : EARLY_MS;
    const early = coming && coming.at - part.at <= leeway ? coming : undefined;
    const run = [current, around, early].find((each) => each && takes(each, part));
    if (run) add(run, part);
    // A line of the log says too little to stand for a run.
    else if (source !== 'log') placed.push(runOf(part));
  }
  return [...placed, ...runs.slice(next)].sort(byTime);
}

/**
 * Sorts one job's episodes and entries, each in order of time, into runs. Hermes's files share no id for a run, but it
 * writes them in a fixed order: the execution begins, then come the session, the output file and the job's status.
 */
export function joinRuns(episodes: RunEpisode[], entries: KeptEntry[]): RunParts[] {
  const from = (source: CronEntry['source']) => entries.filter((entry) => entry.source === source);
  return [episodes, from('session'), from('output'), from('status'), from('log')].reduce(
    place,
    from('execution').map(runOf),
  );
}
