import { type Actor, requireOperator } from '../../shared/actor.ts';
import { isOffer, type Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { historyOf } from '../versions/history.ts';
import { rollbackBatch } from '../versions/rollback.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { listSubjects } from '../versions/subjects.ts';
import { writeHome } from '../versions/write.ts';
import { renamedTo, subjectOf, targetOf } from './changes.ts';
import { reopen } from './decide.ts';
import { auditItem, type Change, expected, getItem, type Item, moveItem } from './items.ts';
import { withInbox } from './lock.ts';
import { getProposal } from './proposals.ts';
import { configEditOf } from './skill-actions.ts';
import { DECIDED_IN_HERMES } from './staged.ts';
import { checkBases } from './staleness.ts';
import { takeInUnreviewed } from './unreviewed.ts';

/** The write that made an approved proposal's current versions. It may hold more than the proposal: a reflex's new skill. */
function batchOf(desk: Desk, item: Item): string | undefined {
  const isBack = (one: Change): boolean => !!one.archive && !!subjectOf(desk, one)?.present;
  const change = item.changes.find(
    (one) => one.kind !== 'file' && one.next !== expected(one) && !isBack(one),
  );
  if (!change) return undefined;
  const named = listSubjects(desk, 'reflex').find(({ name, present }) => present && name === change.name);
  const subject = change.kind === 'reflex' ? named : subjectOf(desk, change);
  const history = subject ? historyOf(desk, subject) : [];
  const last = history.at(-1);
  // A rename gives the same text another snapshot.
  const isSameText =
    change.kind === 'reflex' &&
    snapshotText(desk, last?.snapshot ?? null) === snapshotText(desk, change.next);
  if (last?.actor && (last.snapshot === change.next || isSameText)) {
    // The latest version may be the undo of a later approval.
    const own = history.findLast(
      ({ actor, previous, snapshot }) => actor && previous === expected(change) && snapshot === change.next,
    );
    return (own ?? last).batch;
  }
  throw new Refusal(
    'stale',
    `${change.name} has changed since the approval. Roll it back from its history instead.`,
  );
}

/** The approval stays in the audit log; its bytes are rolled back, and the proposal waits again. */
function undoApproval(desk: Desk, actor: Actor, item: Item): void {
  const wasLiveReflex = item.changes.some((change) => change.kind === 'reflex' && change.live);
  if (
    isOffer(item) ||
    wasLiveReflex ||
    item.changes.some(({ kind }) => kind === 'file') ||
    item.decided_by === DECIDED_IN_HERMES
  )
    throw new Refusal('no_undo', `The approval of ${item.subject} cannot be undone here. Use its own page.`);
  const reason = `Undo of the approval of proposal ${item.id}`;
  const commit = (): void =>
    auditItem(
      desk,
      actor,
      'undo',
      moveItem(desk, actor, { ...item, waiver: null, opened: true }, 'undo', null),
      reason,
    );
  const batch = batchOf(desk, item);
  const write = {
    reason,
    config: configEditOf(desk, item, true),
    detail: { proposal: item.id },
    alsoCommit: commit,
  };
  if (batch) rollbackBatch(desk, actor, batch, write);
  else if (write.config)
    writeHome(desk, actor, {
      ...write,
      changes: [],
      origin: 'rollback',
      action: 'rollback',
      subject: item.subject,
    });
  else desk.store.transaction('desk', commit);
}

function undoRevert(desk: Desk, actor: Actor, item: Item): void {
  writeHome(desk, actor, {
    changes: item.changes.map((change) => ({
      ...targetOf(change),
      base: change.base,
      next: expected(change),
      moveTo: change.moved_from && change.next ? change.path : renamedTo(desk, change, expected(change)),
    })),
    origin: 'rollback',
    action: 'undo',
    reason: `Undo of the revert of proposal ${item.id}`,
    detail: { proposal: item.id },
    alsoCommit: () => void moveItem(desk, actor, item, 'reopen', null),
  });
}

/** Takes a decision back. */
export function undo(desk: Desk, actor: Actor, id: string): Proposal {
  requireOperator(actor, 'undo a decision');
  return withInbox(desk, () => {
    const item = getItem(desk, id);

    if (item.state === 'approved') undoApproval(desk, actor, item);
    else if (item.state === 'rejected' && item.form === 'unreviewed') undoRevert(desk, actor, item);
    else reopen(desk, actor, id);
    takeInUnreviewed(desk);
    checkBases(desk, true);
    return getProposal(desk, id);
  });
}
