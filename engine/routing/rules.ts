/**
 * The fixed rules, as they bear on a request. No setting, score or feedback weakens them; rules.test.ts holds each.
 *
 * 1. Nothing runs without a human's approval of those exact bytes: `approvalGate`.
 * 2. Routing is off until the operator turns it on, everywhere, per skill and per reflex: `switchGates`, `stateGate`.
 * 3. A newly approved version starts in shadow, and runs nothing: `stateGate`.
 * 4. Steps run through Hermes's own tools and approvals: `offerGates`. The desk has no other way to run one.
 * 5. In doubt the model takes the request, but a denial or a write of unknown result ends the turn: `endsTheTurn`.
 * 6. One person's history never serves another, nor a shared chat: `belongsTo`.
 * 7. Only the operator approves or switches on: `requireOperator`, in shared/actor.ts.
 * 8. Every decision is recorded with its reasons: `recordDecision`, before any step is issued.
 * 9. A reflex goes on only from outputs that its checks accept: `interpret`, in reflexes/program.
 */
import type { OfferedTools } from '../../shared/bridge.ts';
import type { GateCheck } from '../../shared/decision.ts';
import type { Reason } from '../../shared/reason.ts';
import type { ReflexFile, ReflexState } from '../../shared/reflex/file.ts';
import { mayRunOn, newValueReason } from '../../shared/reflex/new-values.ts';
import type { NewValue, SlotValues } from '../../shared/reflex/slots.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import type { Switches } from '../../shared/switches.ts';
import { asOffered } from '../hermes/turn.ts';
import { asksFirst, isReadOnly } from '../steps/effects.ts';
import { valuesToConfirm } from '../reflexes/match/new-values.ts';

export const opened = (code: string, detail: string): GateCheck => ({ code, detail, open: true });
export const shut = (code: string, detail: string): GateCheck => ({ code, detail, open: false });

/** `changed` names whatever differs, this instant, from what the approval binds. */
export function approvalGate(changed: string[]): GateCheck {
  return changed.length === 0
    ? opened('approved', 'Its file, skill text, scripts, folder and terminal backend are as approved.')
    : shut(
        'changed_since_approval',
        `Changed since it was approved: ${changed.join(', ')}. Review that in the inbox.`,
      );
}

export function switchGates(
  { routing, skills_off, people_off }: Switches,
  skill: string,
  person: string | null,
): GateCheck[] {
  const off =
    person !== null && people_off.includes(person)
      ? `Routing is off for ${person}. Turn it on under Settings → Routing.`
      : 'Routing is off. Turn it on under Settings → Routing.';
  return [
    routing ? opened('routing_on', 'The routing switch is on.') : shut('routing_off', off),
    skills_off.includes(skill)
      ? shut('skill_off', `Routing is off for the skill ${skill}.`)
      : opened('skill_on', `Routing is allowed for the skill ${skill}.`),
  ];
}

export function stateGate(state: ReflexState, why: string): GateCheck {
  if (state === 'live' || state === 'supervised') return opened(state, `The reflex is ${state}.`);
  if (state === 'shadow')
    return shut(state, 'The reflex is in shadow: it records what it would have done, and runs nothing.');
  return shut(state, `The reflex is ${state}: ${why}`);
}

/** `learned` names the values that are known from the model's runs, and not from the file. */
export function knownValuesGate(unknown: NewValue[], learned: string[]): GateCheck[] {
  if (unknown.length > 0) return [{ ...newValueReason(unknown), open: mayRunOn(unknown) }];
  const detail = `It has learned the ${learned.join(' and the ')} from what the model did.`;
  return learned.length > 0 ? [opened('learned_value', detail)] : [];
}

/** Whether a run must be put to a human. `canAsk` is false in cron, and where Hermes approves everything unasked. */
export function askingGate(
  file: ReflexFile,
  slots: SlotValues,
  supervised: boolean,
  canAsk: boolean,
): GateCheck[] {
  const unseen = valuesToConfirm(file.slots, slots);
  if (!supervised && unseen.length === 0 && !file.steps.some(asksFirst)) return [];
  const what = unseen.length > 0 ? `The new ${unseen.join(' and ')}` : 'One of its steps';
  const need = `${supervised ? 'A supervised run' : what} must be confirmed`;
  return canAsk && file.steps.length > 0
    ? [opened('can_ask', `${need}, and Hermes will ask.`)]
    : [
        shut(
          'cannot_ask',
          `${need}, and Hermes cannot ask here (a cron run, a one-shot run, or approvals off).`,
        ),
      ];
}

/** What only Hermes can say, checked for every step before the first. */
export function offerGates(file: ReflexFile, offer: OfferedTools, approvedBackend: string): GateCheck[] {
  const missing = [...new Set(file.steps.filter((step) => !asOffered(step, offer)).map(({ tool }) => tool))];
  return [
    offer.can_stand_in
      ? opened('api_mode', `Hermes is in the API mode ${offer.api_mode}.`)
      : shut('api_mode_unsupported', `A reflex cannot run in the API mode ${offer.api_mode}.`),
    missing.length === 0
      ? opened('tools_offered', 'Hermes offers every tool that its steps use.')
      : shut('tool_not_offered', `Hermes does not offer ${missing.join(' or ')} here.`),
    offer.backend === approvedBackend
      ? opened('backend', `The terminal backend is ${approvedBackend}.`)
      : shut(
          'other_backend',
          `It was approved for the terminal backend ${approvedBackend}, and this one is ${offer.backend ?? 'unknown'}.`,
        ),
  ];
}

/** After these the model is not given the request: it might go round a "no", or do a write twice. */
export function endsTheTurn(call: ToolCall, failure: Reason): boolean {
  return failure.code === 'denied' || (failure.code === 'result_unknown' && !isReadOnly(call));
}

/** `asker` is null for an unknown sender, and for anyone in a shared chat. */
export function belongsTo(person: string | null, asker: string | null): boolean {
  return asker !== null && person === asker;
}
