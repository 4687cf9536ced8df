import type { Actor } from '../../shared/actor.ts';
import type { Desk } from '../store/desk.ts';
import type { FileSetChange as Write } from '../versions/plan.ts';
import { snapshotOnDisk, writeHome } from '../versions/write.ts';
import { auditDetail, auditItem, type Item, moveItem } from './items.ts';
import { stateAfter } from './states.ts';

/** Takes a proposal's record out of `pending/`. First in a write, it is the claim: Hermes can no longer approve it. */
export function claimOf({ record }: Item): Write[] {
  return record?.on_disk ? [{ kind: 'file', path: record.path, base: record.snapshot, next: null }] : [];
}

export function claimed(item: Item): Item {
  return { ...item, record: item.record && { ...item.record, on_disk: false } };
}

/** False once Hermes has approved, rejected or rewritten the record. */
export function recordIsIntact(desk: Desk, item: Item): boolean {
  return claimOf(item).every((claim) => snapshotOnDisk(desk, claim) === claim.base);
}

/** Ends a proposal unapplied. The desk keeps its record's bytes, so it can be reopened. */
export function close(desk: Desk, actor: Actor, item: Item, move: 'reject' | 'expire', reason: string): void {
  stateAfter(item, move);
  const commit = (): void => void moveItem(desk, actor, claimed(item), move, reason);
  const changes = recordIsIntact(desk, item) ? claimOf(item) : [];
  if (changes.length > 0) {
    const detail = auditDetail(item);
    writeHome(desk, actor, {
      changes,
      origin: item.origin,
      action: move,
      reason,
      subject: item.subject,
      detail,
      alsoCommit: commit,
    });
    return;
  }
  desk.store.transaction('desk', () => {
    commit();
    auditItem(desk, actor, move, item, reason);
  });
}
