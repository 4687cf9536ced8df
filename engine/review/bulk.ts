import { setImmediate } from 'node:timers/promises';
import type { Actor } from '../../shared/actor.ts';
import type { BulkResult } from '../../shared/contract/inbox.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { currentSnapshot } from './changes.ts';
import { approve, reject, reopen } from './decide.ts';
import { findingsOn } from './findings.ts';
import { auditItem, digest, findItem, getItem, type Item, moveItem } from './items.ts';
import { withInbox } from './lock.ts';
import { carriedOver } from './merge.ts';
import { overtaken } from './staleness.ts';
import { unsavedEdits } from './unsaved.ts';

type Decision = { action: 'approve' } | { action: 'reject'; reason: string } | { action: 'reopen' };

/** What deserves a look is never approved among many. */
function requirePlain(desk: Desk, item: Item): void {
  if (item.kind === 'reflex') throw new Refusal('needs_a_look', 'A reflex is never approved among many.');
  if (Object.keys(unsavedEdits(desk, item.id)).length > 0)
    throw new Refusal('needs_a_look', 'It has unsaved edits.');
  const [finding] = findingsOn(desk, item);
  if (finding) throw new Refusal('needs_a_look', `A check found something. ${finding.detail}`);
}

/** The snapshots that this run's approvals have written, by path. */
type Written = Map<string, string | null>;

/**
 * Puts a proposal on top of the run's earlier approvals, where it applies exactly, and gives its new hash.
 * Null if anything else has changed it or its base since it was `chosen`.
 */
function followRun(desk: Desk, actor: Actor, chosen: Item, written: Written): string | null {
  const item = getItem(desk, chosen.id);
  if (chosen.state !== 'pending' || chosen.form !== 'change' || chosen.kind === 'reflex' || chosen.fault)
    return null;
  const moved = overtaken(desk, chosen);
  const byThisRun = moved.every((change) => written.get(change.path) === currentSnapshot(desk, change));
  const changes = moved.length > 0 && byThisRun && isWaiting(item) && carriedOver(desk, chosen);
  if (!changes) return null;
  // One that was never opened has followed each approval already.
  if (digest(item.changes) === digest(changes)) return item.hash;
  if (item.hash !== chosen.hash || Object.keys(unsavedEdits(desk, item.id)).length > 0) return null;
  return desk.store.transaction('desk', () => {
    const next = moveItem(desk, actor, { ...item, changes }, 'edit', null);
    auditItem(desk, actor, 'merge', next, 'Follows the others that were approved with it.');
    return next.hash;
  });
}

/** Decides each proposal by itself, oldest first; one that is refused stops no other. */
export async function decideMany(
  desk: Desk,
  actor: Actor,
  chosen: { id: string; expect: string }[],
  decision: Decision,
): Promise<BulkResult> {
  const result: BulkResult = { done: [], refused: [] };
  const written: Written = new Map();
  const queue = chosen
    .map(({ id, expect }) => ({ id, expect, was: findItem(desk, id) }))
    .sort((a, b) => (a.was?.created_at ?? '').localeCompare(b.was?.created_at ?? ''));
  for (const { id, expect, was } of queue) {
    try {
      const item = getItem(desk, id);
      if (decision.action === 'reopen') reopen(desk, actor, id);
      else if (decision.action === 'reject')
        reject(desk, actor, id, decision.reason, was?.hash === expect ? item.hash : expect);
      else
        withInbox(desk, () => {
          const hash = (was?.hash === expect && followRun(desk, actor, was, written)) || expect;
          const next = getItem(desk, id);
          requirePlain(desk, next);
          approve(desk, actor, id, { expect: hash });
          for (const change of next.changes) written.set(change.path, change.next);
        });
      result.done.push(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      result.refused.push({ id, subject: was?.subject ?? id, message: error.message });
    }
    await setImmediate();
  }
  return result;
}
