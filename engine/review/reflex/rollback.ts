import type { Actor } from '../../../shared/actor.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { Approval } from '../../reflexes/registry/approvals.ts';
import { checkBinding } from '../../reflexes/registry/binding.ts';
import { findReflex, type Reflex } from '../../reflexes/registry/reflexes.ts';
import { runsSteps, saveState, settleReflexes } from '../../reflexes/registry/state.ts';
import type { Desk } from '../../store/desk.ts';
import { rollback } from '../../versions/rollback.ts';

/**
 * Falls back from a failing version to an earlier one that had been live. A reflex that is running keeps
 * running, if that version's approval still holds; nothing that was off comes on. Any other rollback ends in shadow.
 */
export function rollBackReflex(
  desk: Desk,
  actor: Actor,
  { id, version }: Reflex,
  to: Approval,
  reason: string,
): Reflex {
  if (!to.been_live) throw new Refusal('never_live', `Version ${to.version} was never live.`);
  const alsoCommit = (): void => {
    const was = desk.store
      .sql<Pick<Reflex, 'state'>>('SELECT state FROM reflexes WHERE subject_id = ?')
      .get(id);
    const restored = findReflex(desk, id);
    if (was && runsSteps(was.state) && restored.hash === to.hash && checkBinding(desk, restored).holds) {
      saveState(desk, { ...restored, state: was.state, state_reason: reason });
    }
    settleReflexes(desk);
  };
  settleReflexes(desk);
  rollback(desk, actor, { id }, { to: to.version, expect: version, reason, alsoCommit });
  return findReflex(desk, id);
}
