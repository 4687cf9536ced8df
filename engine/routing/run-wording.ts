import type { RunStep } from '../../shared/decision.ts';
import { callText } from '../../shared/reflex/wording.ts';

const STATUS: Record<RunStep['status'], string> = {
  ok: 'ran',
  failed: 'ran, and failed',
  denied: 'was not permitted, and did not run',
  unknown: 'was started; its result is unknown',
  issued: 'was handed to Hermes; see its result',
};

function account(steps: RunStep[], planned: number): string[] {
  const left = planned - steps.length;
  return [
    ...steps.map((step, index) => `${index + 1}. ${callText(step).slice(0, 300)} (${STATUS[step.status]})`),
    ...(left > 0 ? [left === 1 ? 'The last step did not run.' : `The other ${left} steps did not run.`] : []),
  ];
}

export function signature(name: string, whole: boolean, decision?: string): string {
  const why = decision ? `why ${decision}` : 'why';
  return `(${whole ? 'Served' : 'Steps run'} by the reflex ${name}. /reflex ${why} explains.)`;
}

/** For the model, as it takes over. */
export function noteForModel(name: string, why: string, steps: RunStep[], planned: number): string {
  return [
    `[Reflex Desk: this turn's tool calls so far were made by the approved reflex "${name}", not by you. ${why}`,
    ...account(steps, planned),
    'Go on from their results to finish the request. Do not repeat what has already taken effect.]',
  ].join('\n');
}

/** For the person, when the turn ends here. */
export function reportForPerson(name: string, why: string, steps: RunStep[], planned: number): string {
  const unsure = steps.some(({ status }) => status === 'unknown' || status === 'issued');
  return [
    `The reflex ${name} stopped. ${why}`,
    ...account(steps, planned),
    unsure ? 'Check what the last step did before you ask again.' : 'Nothing else was tried.',
  ].join('\n');
}
