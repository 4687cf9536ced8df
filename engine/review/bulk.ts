import { setImmediate } from 'node:timers/promises';
import type { Actor } from '../../shared/actor.ts';
import type { BulkResult } from '../../shared/contract/inbox.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { filesOf } from './changes.ts';
import { approve, reject, reopen } from './decide.ts';
import { unsavedEdits } from './edit.ts';
import { findingsOn } from './findings.ts';
import { digest, findItem, getItem, type Item } from './items.ts';

type Decision = { action: 'approve' } | { action: 'reject'; reason: string } | { action: 'reopen' };

/** What deserves a look is never approved among many. */
function requirePlain(desk: Desk, item: Item): void {
  if (item.kind === 'reflex') throw new Refusal('needs_a_look', 'A reflex is never approved among many.');
  if (Object.keys(unsavedEdits(desk, item.id)).length > 0)
    throw new Refusal('needs_a_look', 'It has unsaved edits.');
  const [finding] = findingsOn(desk, item);
  if (finding) throw new Refusal('needs_a_look', `A check found something. ${finding.detail}`);
}

/** Decides each proposal by itself, oldest first; one that is refused stops no other. */
export async function decideMany(
  desk: Desk,
  actor: Actor,
  chosen: { id: string; expect: string }[],
  decision: Decision,
): Promise<BulkResult> {
  const result: BulkResult = { done: [], refused: [] };
  const queue = chosen
    .map(({ id, expect }) => ({ id, expect, was: findItem(desk, id) }))
    .sort((a, b) => (a.was?.created_at ?? '').localeCompare(b.was?.created_at ?? ''));
  for (const { id, expect, was } of queue) {
    try {
      const item = getItem(desk, id);
      if (decision.action === 'reopen') reopen(desk, actor, id);
      else if (decision.action === 'reject')
        reject(desk, actor, id, decision.reason, was?.hash === expect ? item.hash : expect);
      else {
        requirePlain(desk, item);
        // An approval earlier in this run may have given it a new base, and so a new hash, for the same diff.
        const same =
          was?.hash === expect &&
          (item.hash === expect || digest(filesOf(desk, was)) === digest(filesOf(desk, item)));
        approve(desk, actor, id, { expect: same ? item.hash : expect });
      }
      result.done.push(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      result.refused.push({ id, subject: was?.subject ?? id, message: error.message });
    }
    await setImmediate();
  }
  return result;
}
