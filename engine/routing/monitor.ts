import { THE_DESK } from '../../shared/actor.ts';
import { links } from '../../shared/links.ts';
import { Refusal } from '../../shared/reason.ts';
import { type Approval, approvalsOf } from '../reflexes/registry/approvals.ts';
import { changedSinceApproval } from '../reflexes/registry/binding.ts';
import { type Reflex, reflexesCalled } from '../reflexes/registry/reflexes.ts';
import { runsSteps, setReflexState } from '../reflexes/registry/state.ts';
import { CHANGED } from '../review/reflex/reapproval.ts';
import { rollBackReflex } from '../review/reflex/rollback.ts';
import { dismissAlert, openAlerts, raiseAlert } from '../store/alerts.ts';
import type { Desk } from '../store/desk.ts';
import { type Bytes, confidenceGate } from './evidence.ts';

const FAILURES_IN_A_ROW = 2;
/** Fewer can be the model's whim. */
const DISAGREEMENTS_IN_A_ROW = 3;

function tell(desk: Desk, reflex: Reflex, alert_type: string, message: string): void {
  const at = desk.now().toISOString();
  raiseAlert(desk, {
    id: `${alert_type}:${reflex.id}:${at}`,
    alert_type,
    subject: reflex.name,
    message,
    at,
    link: links.reflex(reflex.name),
  });
}

export const takesRequests = ({ state }: Reflex): boolean => state === 'shadow' || runsSteps(state);

/** Suspends it and tells the operator, unless it is off already. */
export function suspend(desk: Desk, { id }: Pick<Reflex, 'id'>, why: string, actor = THE_DESK): void {
  desk.store.transaction('desk', () => {
    const [reflex] = reflexesCalled(desk, id);
    if (!reflex || !takesRequests(reflex)) return;
    setReflexState(desk, actor, reflex, 'suspended', why);
    tell(desk, reflex, 'reflex_suspended', `The reflex ${reflex.name} was suspended. ${why}`);
  });
}

/** Once the operator has moved a reflex on, its suspension needs no more attention. */
export function dismissPastSuspensions(desk: Desk, reflexes: Reflex[]): void {
  const suspended = new Set(reflexes.filter(({ state }) => state === 'suspended').map(({ name }) => name));
  for (const { id, alert_type, subject } of openAlerts(desk)) {
    if (alert_type === 'reflex_suspended' && !suspended.has(subject)) dismissAlert(desk, id);
  }
}

export function suspendIfChanged(desk: Desk, reflex: Reflex): void {
  const changed = changedSinceApproval(desk, reflex);
  if (changed.length > 0) suspend(desk, reflex, changed.join(', ') + CHANGED);
}

/** Since it was last moved, so that putting it back gives it a fresh start. */
function keepsFailing(desk: Desk, { id, hash }: Bytes, since: string): boolean {
  const latest = desk.store
    .sql<{ outcome: string }>(
      `SELECT outcome FROM runs WHERE reflex_id = ? AND hash = ? AND outcome <> 'unknown' AND at >= ?
       ORDER BY seq DESC LIMIT ${FAILURES_IN_A_ROW}`,
    )
    .all(id, hash, since);
  return latest.filter(({ outcome }) => outcome === 'failure').length === FAILURES_IN_A_ROW;
}

/** Its confidence cannot show this: the runs that it serves between two spot checks outweigh each of them. */
function keepsDisagreeing(desk: Desk, { id, hash, state_at }: Reflex): boolean {
  const latest = desk.store
    .sql<string>(
      `SELECT state FROM shadow_runs WHERE reflex_id = ? AND hash = ? AND spot_check AND at >= ?
       AND state IN ('agreed', 'disagreed') ORDER BY seq DESC LIMIT ${DISAGREEMENTS_IN_A_ROW}`,
    )
    .pluck()
    .all(id, hash, state_at);
  return latest.filter((state) => state === 'disagreed').length === DISAGREEMENTS_IN_A_ROW;
}

function trouble(desk: Desk, reflex: Reflex): string | null {
  if (!runsSteps(reflex.state)) return null;
  if (keepsFailing(desk, reflex, reflex.state_at)) return 'It failed twice in a row.';
  if (keepsDisagreeing(desk, reflex))
    return `The model did otherwise in its last ${DISAGREEMENTS_IN_A_ROW} spot checks.`;
  const gate = reflex.state === 'live' ? confidenceGate(desk, reflex) : null;
  return gate && !gate.open ? `Its confidence is under the threshold. ${gate.detail}` : null;
}

/** The latest earlier version that was live, would still pass the gate, and whose approval still holds. */
function goodEarlierVersion(desk: Desk, reflex: Reflex): Approval | undefined {
  const approvals = approvalsOf(desk, reflex.id);
  const first = approvals.findIndex(({ hash }) => hash === reflex.hash);
  const earlier = new Set(approvals.slice(0, first).map(({ hash }) => hash));
  return approvals.findLast((approval) => {
    const bytes = { id: reflex.id, hash: approval.hash };
    if (!earlier.has(approval.hash) || !approval.been_live) return false;
    const changed = changedSinceApproval(desk, { ...reflex, ...approval });
    return (
      changed.every((path) => path === reflex.path) &&
      confidenceGate(desk, bytes).open &&
      !keepsFailing(desk, bytes, '')
    );
  });
}

function rolledBack(desk: Desk, reflex: Reflex, why: string): boolean {
  const earlier = goodEarlierVersion(desk, reflex);
  if (!earlier) return false;
  try {
    const { state } = rollBackReflex(desk, THE_DESK, reflex, earlier, why);
    tell(
      desk,
      reflex,
      'reflex_rolled_back',
      `The reflex ${reflex.name} was rolled back to version ${earlier.version}, and is ${state}. ${why}`,
    );
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Takes a failing reflex out of service: back to a good earlier version where there is one, or else suspended. */
export function monitorReflex(desk: Desk, reflex: Reflex): void {
  const why = trouble(desk, reflex);
  if (why !== null && !rolledBack(desk, reflex, why)) suspend(desk, reflex, why);
}
