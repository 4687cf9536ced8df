import { THE_DESK } from '../../shared/actor.ts';
import { isOffer } from '../../shared/proposal.ts';
import type { Desk } from '../store/desk.ts';
import { currentSnapshot, subjectOf } from './changes.ts';
import {
  auditItem,
  type Change,
  digest,
  expected,
  type Item,
  moveItem,
  saveItem,
  waitingItems,
} from './items.ts';
import { carriedOver } from './merge.ts';
import { replay } from './staged-changes.ts';

/** The changes whose base is no longer what the last scan found. */
export function overtaken(desk: Desk, item: Item): Change[] {
  if (isOffer(item)) return [];
  return item.changes.filter((change) => currentSnapshot(desk, change) !== expected(change));
}

export function markStale(desk: Desk, item: Item, changes: Change[]): void {
  const names = changes.map((change) => subjectOf(desk, change)?.name ?? change.name);
  const reason = `${names.length > 3 ? `${names.length} of its subjects` : names.join(', ')} changed after this proposal was made.`;
  desk.store.transaction('desk', () =>
    auditItem(desk, THE_DESK, 'stale', moveItem(desk, THE_DESK, item, 'go_stale', reason), reason),
  );
}

/** A record that gave no bytes may give some now, as once the skill that it writes to has been created. */
function retry(desk: Desk, item: Item): void {
  if (!item.record) return;
  const replayed = replay(desk, item.record).fields;
  if (digest([replayed.changes, replayed.fault]) === digest([item.changes, item.fault])) return;
  const next = saveItem(desk, { ...item, ...replayed, opened: false });
  if (!next.fault) auditItem(desk, THE_DESK, 'propose', next, 'Its record now applies.');
}

/** Marks what has gone stale, and unmarks what has its base back. */
export function checkBases(desk: Desk, homeChanged: boolean): void {
  for (const item of waitingItems(desk)) {
    // Once opened, the file of a record that does not apply may be being fixed by hand, so it goes stale too.
    const changes = item.fault && !item.opened ? [] : overtaken(desk, item);
    if (item.state === 'pending' && changes.length > 0) markStale(desk, item, changes);
    if (changes.length > 0) continue;
    const waiting = item.state === 'stale' ? moveItem(desk, THE_DESK, item, 'reopen', null) : item;
    if (item.fault && homeChanged) desk.store.transaction('desk', () => retry(desk, waiting));
  }
}

/**
 * Hermes often stages several writes to one skill. Those that the operator has not opened yet follow
 * the operator's approval of another, where they apply exactly; any other goes stale.
 */
export function followApproval(desk: Desk, approved: Item): void {
  const written = new Map(approved.changes.map((change) => [change.path, change.next]));
  for (const item of waitingItems(desk)) {
    if (
      item.opened ||
      item.fault ||
      item.state !== 'pending' ||
      item.form !== 'change' ||
      item.kind === 'reflex'
    )
      continue;
    const moved = overtaken(desk, item);
    if (
      moved.length === 0 ||
      moved.some((change) => written.get(change.path) !== currentSnapshot(desk, change))
    )
      continue;
    desk.store.transaction('desk', () => {
      const changes = carriedOver(desk, item);
      if (changes)
        auditItem(
          desk,
          THE_DESK,
          'merge',
          saveItem(desk, { ...item, changes }),
          `Follows proposal ${approved.id}.`,
        );
    });
  }
}
