import { createHash } from 'node:crypto';
import { groupBy } from '../../shared/group-by.ts';
import type { FailureMode } from '../../shared/record.ts';
import { plural } from '../../shared/words.ts';
import { dayOf } from '../../shared/time.ts';
import type { Failure } from '../outcomes/failure.ts';
import { type Cause, causeOf } from './causes.ts';
import type { Lineage } from './lineage.ts';
import { isJudged, type RecordedUse, timeOf } from './use.ts';

type TroubledUse = RecordedUse & { failure: Failure };

const MOST_MODES = 20;
/** A later turn in a long chat is new work. */
const SEQUEL_MS = 3_600_000;

const failed = (use: RecordedUse): boolean => use.outcome === 'failure';
const idsOf = (uses: RecordedUse[]): string[] => uses.map((use) => use.episode_id);

/** The failures that show what is wrong now. */
const LATEST_FAILURES = 3;

/** Uses that went wrong in the same way: first the ways of the latest failures, then the commonest. */
export function groupedFailures(uses: readonly RecordedUse[]): TroubledUse[][] {
  const troubled = uses.filter((use): use is TroubledUse => use.failure !== null && isJudged(use));
  const latest = troubled.filter(failed).slice(-LATEST_FAILURES);
  // Each counts for a little more than the one before it, so that a tie goes to the latest.
  const recency = (group: TroubledUse[]): number =>
    latest.reduce(
      (sum, use, n) => sum + (use.failure.pattern === group[0]?.failure.pattern ? LATEST_FAILURES + n : 0),
      0,
    );
  return [...groupBy(troubled, (use) => use.failure.pattern).values()]
    .sort(
      (a, b) =>
        recency(b) - recency(a) || b.filter(failed).length - a.filter(failed).length || b.length - a.length,
    )
    .slice(0, MOST_MODES);
}

/** An error's text where it never varies; otherwise what the occurrences share. */
function sharedBy(alike: Failure[]): string {
  const { message, pattern, source } = alike[0] as Failure;
  return source === 'error' && alike.every((failure) => failure.message === message) ? message : pattern;
}

/** Set when the mode appeared within a version's first uses, having been absent from the uses before. */
function editBehind(group: TroubledUse[], { placed, editions }: Lineage): string | null {
  const [first] = group;
  const edition =
    first && group.length > 1 && editions.find(({ uses }) => uses[0] === first || uses[1] === first);
  if (!edition) return null;
  const start = placed.findIndex((other) => other.edition === edition);
  if (start < 3 || !placed.slice(start, start + 2).some(({ use }) => use === first)) return null;
  return `It began with the edit of ${dayOf(edition.since)}, after ${plural(start, 'use')} without it.`;
}

function blame(group: TroubledUse[], cause: Cause, lineage: Lineage): Pick<Cause, 'fault' | 'reason'> {
  if (cause.fault === 'surroundings') return cause;
  const edit = editBehind(group, lineage);
  if (edit) return { fault: 'skill', reason: edit };
  if (cause.fault === 'unclear' && group.some((use) => use.failure.worked_around)) {
    return { fault: 'skill', reason: 'The agent got past it by taking other steps than it first tried.' };
  }
  return cause;
}

/** For each troubled use that a success followed in the same session, that success. */
function sequelsIn(uses: readonly RecordedUse[]): Map<RecordedUse, RecordedUse> {
  const sequels = new Map<RecordedUse, RecordedUse>();
  uses.forEach((use, index) => {
    const next = use.failure && uses[index + 1];
    if (next?.outcome === 'success' && next.session_id === use.session_id && next.at - use.at <= SEQUEL_MS)
      sequels.set(use, next);
  });
  return sequels;
}

/** An episode that worked around the error, else the successful turn that followed a failure in its session. */
function recoveryEpisode(group: TroubledUse[], sequels: Map<RecordedUse, RecordedUse>): string | null {
  const recovered = group.filter((use) => !failed(use));
  const within = recovered.findLast((use) => use.failure.worked_around) ?? recovered.at(-1);
  const followed = group.findLast((use) => sequels.has(use));
  return (within ?? (followed && sequels.get(followed)))?.episode_id ?? null;
}

export function failureModesOf(lineage: Lineage): FailureMode[] {
  const uses = lineage.placed.map(({ use }) => use);
  const sequels = sequelsIn(uses);
  return groupedFailures(uses).map((group) => {
    const last = group.at(-1) as TroubledUse;
    const cause = causeOf(last.failure);
    const { fault, reason } = blame(group, cause, lineage);
    const [failures, recovered] = [group.filter(failed), group.filter((use) => !failed(use))];
    return {
      id: createHash('sha256').update(last.failure.pattern).digest('hex').slice(0, 12),
      name: cause.name,
      summary: (failures.at(-1) ?? last).failure.message,
      pattern: sharedBy(group.map((use) => use.failure)),
      count: failures.length,
      recovered_count: recovered.length,
      last_at: timeOf(last.at),
      fault,
      fault_reason: reason,
      episodes: idsOf(failures),
      recovered_episodes: idsOf(recovered),
      recovery_episode: recoveryEpisode(group, sequels),
    };
  });
}
