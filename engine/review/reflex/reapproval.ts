import { type Actor, requireOperator } from '../../../shared/actor.ts';
import { Refusal } from '../../../shared/reason.ts';
import { addApproval } from '../../reflexes/registry/approvals.ts';
import { bindingHash, boundContents, checkBinding, saveBinding } from '../../reflexes/registry/binding.ts';
import { findReflex, type Reflex } from '../../reflexes/registry/reflexes.ts';
import { saveStanding, setReflexState, settleReflexes } from '../../reflexes/registry/state.ts';
import { audit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';

/** Binds the skill's text and scripts as she was shown them, and puts a suspended reflex back where it was. */
export function reapproveBinding(
  desk: Desk,
  actor: Actor,
  { id }: Pick<Reflex, 'id'>,
  expectedHash: string,
): Reflex {
  requireOperator(actor, 're-approve a reflex');
  return desk.store.transaction('desk', () => {
    settleReflexes(desk);
    const reflex = findReflex(desk, id);
    const { fileChanged, changes } = checkBinding(desk, reflex);
    if (fileChanged) {
      throw new Refusal(
        'not_approved',
        `${reflex.path} itself has changed. Approve it as a new version, or roll it back.`,
      );
    }
    const contents = boundContents(desk, reflex.file, reflex.skill_dir);
    if (bindingHash(contents) !== expectedHash) {
      throw new Refusal(
        'stale',
        `What ${reflex.name} depends on has changed again since you looked. Read the new diff.`,
      );
    }
    saveStanding(desk, {
      ...reflex,
      approval: addApproval(desk, actor, id, { ...reflex, binding: saveBinding(desk, contents) }),
    });
    const reason = `Approved again with the present ${changes.map(({ path }) => path).join(', ') || 'skill and scripts'}.`;
    const detail = {
      subject_id: id,
      kind: 'reflex',
      skill: reflex.skill,
      hash: reflex.hash,
      binding: expectedHash,
    };
    audit(desk, actor, { action: 'reapprove', subject: reflex.name, reason, detail });
    const state = reflex.state === 'suspended' ? (reflex.suspended_from ?? 'shadow') : reflex.state;
    return setReflexState(desk, actor, reflex, state, reason);
  });
}
