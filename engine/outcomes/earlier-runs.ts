import { posix } from 'node:path';
import type { Episode, Step } from '../../shared/episode.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { isHousekeeping } from '../steps/role.ts';
import { workOf } from '../steps/work.ts';
import type { Desk } from '../store/desk.ts';
import { stepFailure } from './step-failure.ts';

/** A run is compared with this many before it, of which `EXCEPTIONS` may differ from the rest. */
const COMPARED = 12;
const EXCEPTIONS = 2;
const NAMING_TERMS = 3;

/** Names what a step does, without the values that change from run to run. */
export function workNamesOf(step: Step): string[] {
  return workOf(step).map(({ terms }) =>
    terms
      .slice(0, NAMING_TERMS)
      .map(({ text, kind }) => (kind === 'word' ? text : posix.basename(text)).replace(/\w*\d\w*/g, '#'))
      .join(' '),
  );
}

interface Neighbour {
  id: string;
  at: string;
  tool_calls: number;
  request_id: number;
}

const ANSWERED = `SELECT id, at, tool_calls, request_id FROM episode_rows
  WHERE cron_job = ? AND kind = 'cron' AND ending = 'replied' AND NOT by_reflex`;
const BEFORE = `${ANSWERED} AND at <= ? ORDER BY at DESC LIMIT ${COMPARED + 1}`;
const AFTER = `${ANSWERED} AND at > ? ORDER BY at LIMIT ${COMPARED}`;

/** The runs before this one, if they had its prompt and nearly all made more calls. Few do, so few are unpacked. */
function longerRunsBefore(desk: Desk, id: string, job: string, at: string): Neighbour[] {
  const [run, ...earlier] = desk.store.sql<Neighbour>(BEFORE).all(job, at);
  if (run?.id !== id) return [];
  const longer = earlier.filter(
    (each) => each.request_id === run.request_id && each.tool_calls > run.tool_calls,
  );
  return longer.length >= COMPARED - EXCEPTIONS ? longer : [];
}

/** Work that nearly every run before this one did without an error, and that it did not even try. */
export function workLeftOut(desk: Desk, episode: Episode): string | null {
  const { id, cron_job, at, steps } = episode;
  const earlier = cron_job ? longerRunsBefore(desk, id, cron_job, at) : [];
  if (earlier.length === 0) return null;
  const tried = new Set(steps.flatMap(workNamesOf));
  let missing: string[] | undefined;
  for (const run of earlier) {
    const done = (getEpisode(desk, run.id)?.steps ?? [])
      .filter((step) => !isHousekeeping(step) && !stepFailure(step))
      .flatMap(workNamesOf);
    missing = (missing ?? done).filter((name) => !tried.has(name) && done.includes(name));
    if (missing.length === 0) return null;
  }
  return missing?.[0] ?? null;
}

/** History is read newest first, so a run may be judged before those that it is compared with have come. */
export function runsComparedWith(desk: Desk, arrived: Episode[]): string[] {
  const latest = new Map<string, string>();
  for (const { cron_job, at } of arrived)
    if (cron_job && at > (latest.get(cron_job) ?? '')) latest.set(cron_job, at);
  return [...latest].flatMap(([job, since]) =>
    desk.store
      .sql<Neighbour>(AFTER)
      .all(job, since)
      .filter(({ id, at }) => longerRunsBefore(desk, id, job, at).length > 0)
      .map(({ id }) => id),
  );
}
