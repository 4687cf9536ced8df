import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { StateChange } from '../../shared/contract/routing.ts';
import type { GateCheck } from '../../shared/decision.ts';
import { Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { changedSinceApproval } from '../reflexes/registry/binding.ts';
import { findReflex, type Reflex } from '../reflexes/registry/reflexes.ts';
import { runsSteps, setReflexState } from '../reflexes/registry/state.ts';
import { lacksFolder } from '../reflexes/program/pin.ts';
import type { Desk } from '../store/desk.ts';
import { confidenceGate } from './evidence.ts';
import { approvalGate, opened, shut } from './rules.ts';
import { shadowRecord } from './shadow.ts';

export const AGREEMENTS = 3;

function shadowGates(desk: Desk, reflex: Reflex): GateCheck[] {
  const { agreements, unacknowledged } = shadowRecord(desk, reflex);
  const agreed = `It has agreed with the model in ${plural(agreements, 'shadow run')}`;
  const waiting = `${plural(unacknowledged.length, 'disagreement')} in a writing step must be acknowledged`;
  return [
    agreements >= AGREEMENTS || reflex.been_live
      ? opened(
          'shadow_agreements',
          agreements >= AGREEMENTS ? `${agreed}.` : 'This version has been live before.',
        )
      : shut('shadow_agreements', `${agreed}, and needs ${AGREEMENTS}. You may waive this, with a reason.`),
    unacknowledged.length === 0
      ? opened('acknowledged', 'No disagreement in a writing step is waiting for you.')
      : shut('acknowledged', `${waiting} under Decisions: ${unacknowledged.slice(0, 5).join(', ')}.`),
  ];
}

function approvalHolds(desk: Desk, reflex: Reflex): GateCheck {
  return approvalGate(changedSinceApproval(desk, reflex));
}

/** What its record must show before it may go live. */
export function recordGates(desk: Desk, reflex: Reflex): GateCheck[] {
  const { open, detail } = confidenceGate(desk, reflex);
  const folder = lacksFolder(reflex.file)
    ? [shut('no_folder', 'It has no folder to run in: give it one in its review.')]
    : [];
  return [...folder, { code: 'confidence', open, detail }, ...shadowGates(desk, reflex)];
}

export function liveGates(desk: Desk, reflex: Reflex): GateCheck[] {
  return [approvalHolds(desk, reflex), ...recordGates(desk, reflex)];
}

/** The operator's move of a reflex. Anyone may switch one off. */
export function moveReflex(
  desk: Desk,
  actor: Actor,
  { name, state, reason, waive_shadow }: StateChange,
): Reflex {
  if (runsSteps(state)) requireOperator(actor, `make a reflex ${state}`);
  return desk.store.transaction('desk', () => {
    const reflex = findReflex(desk, name);
    const gates =
      state === 'live'
        ? liveGates(desk, reflex)
        : state === 'supervised'
          ? [approvalHolds(desk, reflex)]
          : [];
    const closed = gates.filter(({ open }) => !open);
    const barring = closed.filter(({ code }) => code !== 'shadow_agreements' || !waive_shadow);
    if (barring[0] && reflex.state !== state) {
      throw new Refusal(
        barring[0].code,
        [`${reflex.name} cannot be ${state} yet.`, ...barring.map(({ detail }) => detail)].join(' '),
        `\`reflex-desk reflex checklist ${reflex.name}\` gives the command for each.`,
      );
    }
    const waiver = closed.length > barring.length ? ` Shadow agreements waived: ${waive_shadow}` : '';
    return setReflexState(
      desk,
      actor,
      reflex,
      state,
      `${reason ?? `Moved to ${state} by the ${actor.kind}.`}${waiver}`,
    );
  });
}
