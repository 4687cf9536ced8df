import { type Actor, requireOperator } from '../../shared/actor.ts';
import { isOffer, type Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { scanHome } from '../versions/scan.ts';
import { snapshotOnDisk, type Write, writeHome } from '../versions/write.ts';
import { requireNothingApprovedWithin } from './approved-within.ts';
import { isEmpty, renamedTo, targetOf } from './changes.ts';
import { claimed, claimOf, close, recordIsIntact } from './close.ts';
import { requireHash } from './edit.ts';
import { findingsOn } from './findings.ts';
import { passGate } from './gate.ts';
import { auditItem, expected, getItem, type Item, moveItem, rehashed } from './items.ts';
import { withInbox } from './lock.ts';
import type { StateOffer } from './offers.ts';
import { getProposal } from './proposals.ts';
import { passBacktest } from './reflex/backtest-gate.ts';
import { cronJobChanges, holdingJobs } from './reflex/cron-job.ts';
import { writeReflex } from './reflex-changes.ts';
import { actionOf, configEditOf } from './skill-actions.ts';
import { takeInStaged } from './staged.ts';
import { checkBases, followApproval, markStale } from './staleness.ts';
import { stateAfter } from './states.ts';
import { notRevertible, takeInUnreviewed } from './unreviewed.ts';

export interface ApprovalOptions {
  /** The hash that was shown. */
  expect?: string;
  /** Why it goes live without an evaluation, or in spite of its back-test. */
  waiver?: string;
  /** Offers move a reflex through gates that routing holds. */
  acceptOffer?: (desk: Desk, actor: Actor, offer: Pick<StateOffer, 'type' | 'reflex' | 'key'>) => unknown;
}

/** The proposal as it stands this instant: Hermes may have decided it since the last scan. */
function current(desk: Desk, id: string, expect: string | undefined): Item {
  if (!recordIsIntact(desk, getItem(desk, id))) takeInStaged(desk);
  const item = getItem(desk, id);
  if (item.decided_by === null) requireHash(item, expect);
  return item;
}

function requireBase(desk: Desk, item: Item): void {
  const moved = item.changes.filter((change) => snapshotOnDisk(desk, targetOf(change)) !== expected(change));
  if (moved.length === 0) return;
  scanHome(desk);
  if (item.state === 'pending') markStale(desk, item, moved);
  stateAfter({ id: item.id, state: 'stale' }, 'approve');
}

function requireApprovable(desk: Desk, item: Item): void {
  if (item.fault) throw new Refusal(item.fault.code, `${item.record?.path ?? item.id}: ${item.fault.detail}`);
  // Whether a skill can go also depends on the skills around it.
  if (item.changes.some(actionOf)) scanHome(desk);
  requireBase(desk, item);
  if (isEmpty(item)) throw new Refusal('no_change', `Proposal ${item.id} changes nothing yet.`);
  const blocking = findingsOn(desk, item).filter(({ blocks }) => blocks);
  if (blocking.length > 0)
    throw new Refusal(
      `check_${blocking[0]?.check}`,
      blocking.map(({ path, detail }) => (path ? `${path}: ${detail}` : detail)).join('\n'),
    );
}

/** Writes to the home, if there is anything to write, and commits with an audit entry either way. */
function carryOut(desk: Desk, actor: Actor, item: Item, write: Write): void {
  try {
    if (write.changes.length > 0 || write.config) return void writeHome(desk, actor, write);
  } catch (error) {
    if (error instanceof Refusal && error.code === 'stale')
      requireBase(desk, current(desk, item.id, undefined));
    throw error;
  }
  desk.store.transaction('desk', () => {
    write.alsoCommit?.([]);
    auditItem(desk, actor, write.action, item, write.reason);
  });
}

function apply(desk: Desk, actor: Actor, item: Item, waiver: string | null): void {
  const writes = item.changes
    .filter((change) => change.next !== expected(change))
    .map((change) => ({
      ...targetOf(change),
      base: expected(change),
      next: change.next,
      archive: change.archive,
    }));
  const write: Write = {
    changes: [...claimOf(item), ...writes, ...cronJobChanges(desk, item)],
    config: configEditOf(desk, item),
    origin: item.origin,
    action: 'approve',
    reason: item.form === 'unreviewed' ? `Kept: ${item.summary}` : item.summary,
    subject: item.subject,
    detail: { proposal: item.id, hash: item.hash, ...(waiver && { waiver }) },
    alsoCommit: () => {
      moveItem(desk, actor, { ...claimed(item), waiver }, 'approve', null);
      if (waiver)
        auditItem(desk, actor, item.kind === 'reflex' ? 'waive_backtest' : 'waive_evaluation', item, waiver);
    },
  };
  if (!writeReflex(desk, actor, item, write)) carryOut(desk, actor, item, write);
}

function accept(desk: Desk, actor: Actor, item: Item, { acceptOffer }: ApprovalOptions): void {
  if (!acceptOffer) throw new Error('An offer is accepted through routing.');
  acceptOffer(desk, actor, {
    type: item.form as StateOffer['type'],
    reflex: item.subject,
    key: item.source_key ?? '',
  });
  desk.store.transaction('desk', () =>
    auditItem(desk, actor, 'approve', moveItem(desk, actor, item, 'approve', null), item.summary),
  );
}

/** Writes exactly the bytes under review, and says `approved` only once they have been read back. */
export function approve(desk: Desk, actor: Actor, id: string, approval: ApprovalOptions = {}): Proposal {
  requireOperator(actor, 'approve a proposal');
  return withInbox(desk, () => {
    rehashed(desk, getItem(desk, id));
    const item = current(desk, id, approval.expect);
    stateAfter(item, 'approve');
    if (isOffer(item)) accept(desk, actor, item, approval);
    else {
      requireApprovable(desk, item);
      const waiver = passGate(desk, item, approval.waiver) ?? passBacktest(desk, item, approval.waiver);
      holdingJobs(desk, item, () => apply(desk, actor, item, waiver));
      followApproval(desk, item);
      takeInUnreviewed(desk);
      checkBases(desk, true);
    }
    return getProposal(desk, id);
  });
}

function revert(desk: Desk, actor: Actor, item: Item, reason: string): void {
  requireBase(desk, item);
  requireNothingApprovedWithin(desk, item);
  const lost = notRevertible(desk, item);
  carryOut(desk, actor, item, {
    changes: item.changes.map((change) => ({
      ...targetOf(change),
      base: expected(change),
      next: change.base,
      moveTo: change.next ? (change.moved_from ?? renamedTo(desk, change, change.base)) : undefined,
    })),
    origin: 'rollback',
    action: 'reject',
    reason,
    detail: {
      proposal: item.id,
      hash: item.hash,
      reverted: true,
      ...(lost.length > 0 && { not_restored: lost }),
    },
    alsoCommit: () => void moveItem(desk, actor, item, 'reject', [reason, ...lost].join('\n')),
  });
}

/** Rejecting a change that went live without review reverts it, all or nothing. */
export function reject(desk: Desk, actor: Actor, id: string, reason: string, expect?: string): Proposal {
  requireOperator(actor, 'reject a proposal');
  return withInbox(desk, () => {
    const item = current(desk, id, expect);
    stateAfter(item, 'reject');
    if (item.form === 'unreviewed') revert(desk, actor, item, reason);
    else close(desk, actor, item, 'reject', reason);
    checkBases(desk, item.form === 'unreviewed');
    return getProposal(desk, id);
  });
}

/** A reverted change is no longer on disk, so it comes back as a proposal to make it again. */
function asProposal(item: Item): Item {
  if (item.form !== 'unreviewed') return item;
  const changes = item.changes.map(({ moved_from, ...change }) => ({
    ...change,
    live: undefined,
    path: moved_from ?? change.path,
  }));
  return { ...item, form: 'change', changes, summary: `Redo a reverted change to ${item.subject}` };
}

export function reopen(desk: Desk, actor: Actor, id: string): Proposal {
  requireOperator(actor, 'reopen a proposal');
  return withInbox(desk, () => {
    const item = getItem(desk, id);
    if (item.state === 'stale') stateAfter(item, 'approve');
    desk.store.transaction('desk', () =>
      auditItem(
        desk,
        actor,
        'reopen',
        moveItem(desk, actor, asProposal(item), 'reopen', null),
        `It was ${item.state}.`,
      ),
    );
    checkBases(desk, true);
    return getProposal(desk, id);
  });
}
