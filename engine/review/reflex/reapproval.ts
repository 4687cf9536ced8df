import { type Actor, requireOperator } from '../../../shared/actor.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { ReflexState } from '../../../shared/reflex/file.ts';
import { addApproval } from '../../reflexes/registry/approvals.ts';
import { bindingHash, boundContents, checkBinding, saveBinding } from '../../reflexes/registry/binding.ts';
import { findReflex, type Reflex } from '../../reflexes/registry/reflexes.ts';
import { saveState, setReflexState, settleReflexes } from '../../reflexes/registry/state.ts';
import { audit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';

export const CHANGED = ' changed since it was approved.';
export const REPORTED = 'A run was reported as wrong: ';

/** What was said of each run that has been reported as wrong since the operator last gave the reflex a state. */
export function openReports({ store }: Desk, { id }: Pick<Reflex, 'id'>): string[] {
  return store
    .sql<string>(
      `SELECT r.wrong FROM runs r INDEXED BY runs_reported_wrong JOIN decisions d USING (seq)
       WHERE r.reflex_id = @id AND r.wrong IS NOT NULL AND d.id IN (
         SELECT detail ->> 'decision' FROM audit WHERE action = 'report_wrong' AND seq > (
           SELECT coalesce(max(seq), 0) FROM audit
           WHERE action IN ('approve', 'reflex_live', 'reflex_supervised', 'reflex_shadow') AND actor LIKE 'operator:%'
             AND detail ->> 'subject_id' = @id AND detail ->> 'kept' IS NULL))
       ORDER BY r.seq`,
    )
    .pluck()
    .all({ id });
}

/** Every reason that a reflex whose skill or scripts have `changed` is out of service, and what a re-approval makes of it. */
export function reapprovalOf(
  desk: Desk,
  reflex: Reflex,
  changed: string[],
): { causes: string[]; state: ReflexState } {
  const { state, state_reason, suspended_from } = reflex;
  const change = `${changed.join(', ')}${CHANGED}`;
  if (state !== 'suspended') return { causes: [change], state };
  const reports = openReports(desk, reflex);
  const other = state_reason.startsWith(REPORTED) || state_reason.endsWith(CHANGED) ? [] : [state_reason];
  return {
    causes: [...reports.map((said) => REPORTED + said), ...other, change],
    state: reports.length > 0 ? 'suspended' : (suspended_from ?? 'shadow'),
  };
}

/** Binds the skill's text and scripts as they were shown, and puts a suspended reflex back unless it was reported as wrong. */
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
    saveState(desk, {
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
    const { causes, state } = reapprovalOf(desk, reflex, []);
    if (state === 'suspended') saveState(desk, { ...findReflex(desk, id), state_reason: causes[0] ?? '' });
    return setReflexState(desk, actor, reflex, state, reason);
  });
}
