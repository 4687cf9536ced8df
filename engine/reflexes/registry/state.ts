import { type Actor, requireOperator, THE_DESK } from '../../../shared/actor.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { ReflexState } from '../../../shared/reflex/file.ts';
import { audit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';
import { lacksFolder } from '../program/pin.ts';
import { getApproval } from './approvals.ts';
import { extendEarlierApprovals } from './earlier-approvals.ts';
import { changedReflexes, findReflex, type Reflex } from './reflexes.ts';
import { followRename } from './rename.ts';

type StoredState = Pick<
  Reflex,
  'id' | 'approval' | 'version' | 'state' | 'state_reason' | 'state_at' | 'suspended_from'
>;

/** Call it inside the transaction that audits it. */
export function saveState(desk: Desk, standing: StoredState): void {
  const { id, approval, version, state, state_reason, state_at, suspended_from } = standing;
  const was = desk.store.sql<number>('SELECT approval FROM reflexes WHERE subject_id = ?').pluck().get(id);
  if (was !== undefined && was !== approval)
    followRename(desk, id, getApproval(desk, was), getApproval(desk, approval));
  desk.store
    .sql('INSERT OR REPLACE INTO reflexes VALUES (?, ?, ?, ?, ?, ?, ?)')
    .run(id, approval, version, state, state_reason, state_at, suspended_from);
  if (state === 'live')
    desk.store.sql('UPDATE reflex_approvals SET been_live = 1 WHERE seq = ?').run(approval);
}

export function runsSteps(state: ReflexState): boolean {
  return state === 'live' || state === 'supervised';
}

/** Stores, and audits, what a rollback or an edit on disk did to each reflex's state. */
export function settleReflexes(desk: Desk): void {
  extendEarlierApprovals(desk);
  if (changedReflexes(desk).length === 0) return;
  desk.store.transaction('desk', () => {
    for (const reflex of changedReflexes(desk)) {
      const was = desk.store
        .sql<{ state: string }>('SELECT state FROM reflexes WHERE subject_id = ?')
        .get(reflex.id);
      saveState(desk, reflex);
      if (was?.state !== reflex.state) auditState(desk, THE_DESK, reflex, was?.state ?? null);
    }
  });
}

function auditState(desk: Desk, actor: Actor, reflex: Reflex, from: string | null): void {
  const { id, name, skill, version, hash, state, state_reason } = reflex;
  const detail = { subject_id: id, kind: 'reflex', skill, version, hash, from, to: state };
  audit(desk, actor, { action: `reflex_${state}`, subject: name, reason: state_reason, detail });
}

function checkMove(actor: Actor, reflex: Reflex, state: ReflexState): void {
  const switchesOff =
    state === 'disabled' || state === 'suspended' || (state === 'shadow' && runsSteps(reflex.state));
  if (!switchesOff) requireOperator(actor, `make a reflex ${state}`);
  if (reflex.edited && !switchesOff) {
    throw new Refusal(
      'not_approved',
      `${reflex.path} changed without approval. Approve the change in the inbox, or roll it back.`,
    );
  }
  if (runsSteps(state) && lacksFolder(reflex.file)) {
    throw new Refusal(
      'no_folder',
      `${reflex.name} has no folder to run in. Give it one in its review, and approve that.`,
      `\`reflex-desk folder ${reflex.name} DIR\` proposes one.`,
    );
  }
}

/** Moves a reflex, with an audit entry. The fixed rules are held here; the gates for `live` are the caller's. */
export function setReflexState(
  desk: Desk,
  actor: Actor,
  { id }: Pick<Reflex, 'id'>,
  state: ReflexState,
  reason: string,
): Reflex {
  return desk.store.transaction('desk', () => {
    settleReflexes(desk);
    const reflex = findReflex(desk, id);
    // A suspension can be lifted by re-approval, which must never revive what the operator disabled.
    if (reflex.state === state || (reflex.state === 'disabled' && state === 'suspended')) return reflex;
    checkMove(actor, reflex, state);
    const suspended_from = state === 'suspended' ? reflex.state : null;
    const next = {
      ...reflex,
      state,
      state_reason: reason,
      state_at: desk.now().toISOString(),
      suspended_from,
    };
    saveState(desk, next);
    auditState(desk, actor, next, reflex.state);
    return findReflex(desk, id);
  });
}
