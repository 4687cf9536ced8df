import type { JobLoss } from '../../../shared/job-edit.ts';
import { SPENT, type Version } from '../../../shared/version.ts';
import type { Desk } from '../../store/desk.ts';
import { historyOf } from '../../versions/history.ts';
import { keptEntry, scriptsOf } from '../../versions/jobs.ts';
import { getSubject, listSubjects } from '../../versions/subjects.ts';
import { type Change, type Item, waitingItems } from '../items.ts';
import { isOfJob } from './changes.ts';

/** This many edits to jobs and scripts, seen together, are one item. */
const MASS_EDIT = 4;

/** A new job or script replaces nothing, and every reminder would be one. It has a version, and asks for no review. */
export function isNewJob(desk: Desk, { previous, subject_id }: Version): boolean {
  return previous === null && isOfJob(getSubject(desk, subject_id));
}

export function wasSpent(desk: Desk, { kind, subject_id: id }: Change): boolean {
  return kind === 'job' && id !== null && historyOf(desk, { id }).at(-1)?.origin === SPENT;
}

/** A removal that is unlikely to be meant: of several jobs at once, of the last one, or of a script that a job runs. */
export function isLoss(desk: Desk, { kind, form, changes }: Item): boolean {
  if (kind !== 'job' || form !== 'unreviewed' || changes.some(({ next }) => next !== null)) return false;
  return (
    changes.length > 1 ||
    changes[0]?.kind === 'script' ||
    !listSubjects(desk, 'job').some(({ present }) => present)
  );
}

export function jobLosses(desk: Desk): JobLoss[] {
  return waitingItems(desk)
    .filter((item) => isLoss(desk, item))
    .map(({ id, subject, created_at }) => ({ id, subject, at: created_at }));
}

/**
 * The items that new changes to jobs and scripts make. Whatever was removed together is restored together.
 * A script counts while a job runs it, or would once the removals that are `waiting` were undone.
 */
export function jobGroups(desk: Desk, changes: Change[], waiting: Change[]): Change[][] {
  if (changes.length === 0) return [];
  const kept = changes.filter((change) => !wasSpent(desk, change));
  const underReview = new Set([...kept, ...waiting].map((change) => change.subject_id));
  const used = new Set(
    listSubjects(desk, 'job')
      .filter(({ id, present }) => present || underReview.has(id))
      .flatMap((job) => scriptsOf(desk, keptEntry(desk, job))),
  );
  const news = kept.filter(({ kind, path }) => kind === 'job' || used.has(path));
  const [removed, edited] = [news.filter(({ next }) => next === null), news.filter(({ next }) => next)];
  const edits = edited.length < MASS_EDIT ? edited.map((change) => [change]) : [edited];
  return [removed, ...edits].filter((group) => group.length > 0);
}
