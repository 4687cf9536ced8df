import { isWaiting, type Proposal } from '../../../shared/proposal.ts';
import { afterReapproval } from '../../../shared/reflex/wording.ts';
import { reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import { runsSteps } from '../../reflexes/registry/state.ts';
import type { Desk } from '../../store/desk.ts';
import type { Item } from '../items.ts';
import { draftIn } from '../reflex-changes.ts';
import { stateKept } from './approval.ts';
import { reapprovalOf } from './reapproval.ts';

function ofReapproval(desk: Desk, { source_key }: Item): Proposal['effect'] {
  const [reflex] = reflexesCalled(desk, source_key?.split(' ')[0] ?? '');
  if (!reflex) return undefined;
  const { state, causes } = reapprovalOf(desk, reflex, []);
  return state === 'suspended'
    ? {
        before: `${causes[0]?.replace(/\.?$/, '.')} ${afterReapproval(state)}`,
        after: `Approved the change. ${reflex.name} stays suspended, because a run was reported as wrong.`,
      }
    : undefined;
}

/** What approving the item does to a reflex that is approved already, where the operator might not expect it. */
export function effectOf(desk: Desk, item: Item): Proposal['effect'] {
  if (item.kind !== 'reflex' || !isWaiting(item)) return undefined;
  if (item.form === 'reapprove') return ofReapproval(desk, item);
  const { file, approved, renames } = (item.changes[0]?.subject_id && draftIn(desk, item)) || {};
  if (!file || !approved) return undefined;
  const [was, is] = [approved.file.name, file.name];
  const kept = renames && stateKept(desk, renames, file);
  if (kept) {
    return {
      before: `Approving renames ${was} to ${is}. It keeps its record, and its state (${kept}).`,
      after: `Renamed ${was} to ${is}. It has kept its record, and its state (${kept}).`,
    };
  }
  const [before, after] = renames
    ? [`Approving renames ${was} to ${is}. `, `Renamed ${was} to ${is}. `]
    : ['', ''];
  const shadow = 'in shadow, and the model takes its requests until you make it live';
  if (runsSteps(approved.state)) {
    return {
      before: `${before}${was} is ${approved.state}, and approving this takes it out of service: the new version starts ${shadow}.`,
      after: `${after}${is} is out of service: its new version is ${shadow}.`,
    };
  }
  if (!renames && !runsSteps(approved.suspended_from ?? 'shadow')) return undefined;
  return {
    before: `${before}The new version starts ${shadow}.`,
    after: `${after}The new version of ${is} is ${shadow}.`,
  };
}
