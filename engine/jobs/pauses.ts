// Hermes keeps no record of past pauses and schedules. A job's versions have those since the desk first looked.
import { Refusal } from '../../shared/reason.ts';
import type { JobDefinition } from '../hermes/cron-definition.ts';
import type { Desk } from '../store/desk.ts';
import { historyOf } from '../versions/history.ts';
import { definitionAt, jobPath } from '../versions/jobs.ts';
import { subjectAt } from '../versions/subjects.ts';
import type { Stretch } from './stretches.ts';

/** A time, in milliseconds, in which a job had one definition. */
interface Term {
  from: number;
  to: number;
  /** It was paused or removed. */
  off: boolean;
  schedule: unknown;
}

function readable(desk: Desk, snapshot: string | null): JobDefinition {
  try {
    return definitionAt(desk, snapshot);
  } catch (error) {
    if (error instanceof Refusal) return {};
    throw error;
  }
}

function termsOf(desk: Desk, job: string): Term[] {
  const subject = subjectAt(desk, jobPath(job));
  const versions = subject ? historyOf(desk, subject) : [];
  return versions.map(({ at, snapshot }, n) => {
    const { paused, schedule } = readable(desk, snapshot);
    const next = versions[n + 1];
    return {
      from: n === 0 ? -Infinity : Date.parse(at),
      to: next ? Date.parse(next.at) : Infinity,
      off: snapshot === null || paused === true,
      schedule,
    };
  });
}

/** False if, during a gap in its runs, the job is known to have been off or to have had another schedule. */
export function wasScheduledThrough(desk: Desk, { job, from, to }: Stretch): boolean {
  const terms = termsOf(desk, job);
  return terms
    .filter((term) => term.from < (to ?? Infinity) && term.to > from)
    .every(({ off, schedule }) => !off && schedule === terms.at(-1)?.schedule);
}

/** When the job was last seen to be resumed or restored; 0 if never. */
export function lastResumed(desk: Desk, job: string): number {
  return termsOf(desk, job).findLast(({ off, to }) => off && to < Infinity)?.to ?? 0;
}
