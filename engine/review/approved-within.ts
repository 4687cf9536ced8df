import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { readManifest } from '../versions/snapshots.ts';
import { filesHolding } from './approved-over.ts';
import { currentSnapshot, subjectOf } from './changes.ts';
import { type Change, decidedItems, expected, type Item } from './items.ts';

/** Whether an approved change is still on disk, in something that reverting `unreviewed` would remove whole. */
function goesWith(desk: Desk, unreviewed: Change, approved: Change): boolean {
  const subject = subjectOf(desk, approved);
  if (subject?.parent === unreviewed.subject_id) return subject.present && unreviewed.base === null;
  if (subject?.id !== unreviewed.subject_id) return false;
  const [base, live] = [readManifest(desk, unreviewed.base), readManifest(desk, expected(unreviewed))];
  return [...filesHolding(desk, approved, currentSnapshot(desk, approved))].some(
    ([path, holds]) => holds && live.has(path) && !base.has(path),
  );
}

/** A patch or a reflex cannot stand without its file or its skill, so a revert that would remove those is refused. */
export function requireNothingApprovedWithin(desk: Desk, item: Item): void {
  const removals = item.changes.filter(({ kind }) => kind === 'skill' || kind === 'suite');
  const within = decidedItems(desk, 1000).filter(
    ({ form, state, decided_at, changes }) =>
      form === 'change' &&
      state === 'approved' &&
      (decided_at ?? '') >= item.created_at &&
      changes.some((approved) => removals.some((one) => goesWith(desk, one, approved))),
  );
  if (within.length === 0) return;
  const named = within.map(({ id, summary }) => `"${summary}" (${id})`).join(', ');
  throw new Refusal(
    'approved_within',
    `Reverting would remove what was approved on top of this: ${named}. Keep it, or first undo that approval or roll it back in the skill's history.`,
  );
}
