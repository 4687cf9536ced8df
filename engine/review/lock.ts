import { join } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { tryLock } from '../store/lock.ts';
import { settleWrites } from '../versions/intent.ts';

const holders = new WeakSet<Desk>();

/** One at a time, across processes, reads a proposal and acts on it: of two approvals, the second finds it approved. */
export function withInbox<T>(desk: Desk, work: () => T): T {
  if (holders.has(desk)) return work();
  const release = tryLock(join(desk.dir, 'inbox.lock'), 20_000);
  if (!release)
    throw new Refusal('busy', 'Another Reflex Desk is busy with the inbox. Try again in a moment.');
  holders.add(desk);
  try {
    // A killed approval has taken its record away, which would otherwise read as Hermes's decision.
    settleWrites(desk);
    return work();
  } finally {
    holders.delete(desk);
    release();
  }
}
