import type { Decision, Fit, GateCheck } from '../../shared/decision.ts';
import type { Reason } from '../../shared/reason.ts';
import { newValueReason } from '../../shared/reflex/new-values.ts';
import type { Switches } from '../../shared/switches.ts';
import { type HermesConfig, isSkillDisabled, readConfig } from '../hermes/config.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { changedSinceApproval } from '../reflexes/registry/binding.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import { planSteps } from '../reflexes/program/plan.ts';
import type { Desk } from '../store/desk.ts';
import type { Asked } from './asked.ts';
import { confidenceGate } from './evidence.ts';
import {
  approvedReflexSet,
  type RoutableReflex,
  selectReflex,
  type ReflexSet,
  type Winner,
} from './select.ts';
import { hintFor } from './hints/hint.ts';
import { approvalGate, askingGate, knownValuesGate, opened, shut, stateGate, switchGates } from './rules.ts';
import { reportedWrong } from './reported.ts';
import { runsSinceSpotCheck } from './runs.ts';
import { readSwitches, switchesFor, tuningSettings } from './switches.ts';

export interface Decided {
  decision: Decision;
  /** The reflex or candidate that runs. */
  routable?: RoutableReflex;
  /** The approved reflex that fitted, and what becomes of it. */
  fitted?: { reflex: Reflex; action: 'run' | 'shadow' | 'spot_check' | 'suspend' | 'none' };
}

export function slow(reasons: Reason[]): Decision {
  return {
    route: 'SLOW',
    reflex: null,
    slots: {},
    steps: [],
    reasons,
    fit: null,
    runners_up: [],
    hint: null,
  };
}

export const reasonsIn = (gates: GateCheck[]): Reason[] =>
  gates.flatMap(({ open, code, detail }) => (open ? [] : [{ code, detail }]));

function skillGate(config: HermesConfig, skill: string, platform: string): GateCheck {
  return isSkillDisabled(config, skill, platform)
    ? shut('skill_disabled', `The skill ${skill} is disabled in Hermes's config.yaml.`)
    : opened('skill_enabled', `The skill ${skill} is enabled in Hermes.`);
}

/** The gates that a what-if takes as open. */
function trustGates(
  desk: Desk,
  reflex: Reflex,
  asked: Asked,
  slots: Winner['slots'],
  config: HermesConfig,
): GateCheck[] {
  const supervised = reflex.state === 'supervised';
  const { open, detail } = confidenceGate(desk, reflex);
  const complaint = reflex.state === 'live' ? reportedWrong(desk, reflex, slots) : null;
  return [
    approvalGate(changedSinceApproval(desk, reflex, config)),
    stateGate(reflex.state, reflex.state_reason),
    open || supervised
      ? opened('confidence', open ? detail : `A supervised run needs no confidence. To go live: ${detail}`)
      : shut('low_confidence', detail),
    ...(complaint === null
      ? []
      : [
          shut(
            'reported_wrong',
            `It was reported as wrong on this request (${complaint}). Edit it, or let it get it right supervised.`,
          ),
        ]),
    ...askingGate(reflex.file, slots, supervised, asked.platform !== 'cron'),
  ];
}

function fitOf(desk: Desk, winner: Winner, asked: Asked, switches: Switches, trusted: boolean): Fit {
  const { routable, template, slots, unknown } = winner;
  const { file, skill, skill_dir, approved } = routable;
  const timeZone = Object.keys(file.clock).length > 0 ? timeZoneOf(desk) : undefined;
  const plan = planSteps(file, slots, desk.now(), { skillDir: skill_dir, timeZone });
  const isOff = approved?.state === 'disabled' || approved?.state === 'suspended';
  const config = readConfig(desk.home.path);
  const learned = Object.entries(slots)
    .filter(([name, value]) => routable.learned?.(name, value) !== undefined)
    .map(([name, value]) => `${name} "${value}"`);
  const gates = [
    ...(approved && (!trusted || isOff) ? trustGates(desk, approved, asked, slots, config) : []),
    ...switchGates(switches, skill, asked.person),
    opened('in_scope', `It serves ${file.when.scope.person}, who asked.`),
    skillGate(config, skill, asked.platform),
    plan.ok ? opened('values', 'Every value is within its limits.') : { ...plan.reason, open: false },
    ...knownValuesGate(unknown, learned),
  ];
  const approval = approved && {
    version: approved.version,
    hash: approved.hash,
    by: approved.approved_by,
    at: approved.approved_at,
  };
  const new_values = unknown.length > 0 ? unknown : undefined;
  return {
    reflex: file.name,
    template,
    slots,
    new_values,
    steps: plan.ok ? plan.steps : [],
    approval,
    gates,
  };
}

/** Shadow runs nothing, so it goes on behind these. */
const NO_BAR_TO_SHADOW = new Set([
  'shadow',
  'new_value',
  'low_confidence',
  'cannot_ask',
  'routing_off',
  'skill_off',
]);

function actionFor(desk: Desk, reflex: Reflex, fit: Fit): NonNullable<Decided['fitted']>['action'] {
  const codes = reasonsIn(fit.gates).map(({ code }) => code);
  if (codes.includes('changed_since_approval')) return 'suspend';
  // The model cannot follow a call by name, so there would be nothing to compare with.
  const comparable = fit.template !== null;
  if (reflex.state === 'shadow')
    return comparable && codes.every((code) => NO_BAR_TO_SHADOW.has(code)) ? 'shadow' : 'none';
  if (codes.length > 0) return 'none';
  const every = tuningSettings.read(desk).spot_check_every;
  const isDue =
    reflex.state === 'live' &&
    comparable &&
    every > 0 &&
    (runsSinceSpotCheck(desk, reflex) + 1) % every === 0;
  return isDue ? 'spot_check' : 'run';
}

const SPOT_CHECK = {
  code: 'spot_check',
  detail: 'Every so often a match goes to the model and is compared, so that drift shows.',
};

/** What a spot check becomes when the model cannot be reached. */
export function inPlaceOfSpotCheck(decision: Decision): Decision {
  const detail = 'A spot check was due, but the provider failed, so the reflex took the run.';
  return { ...decision, route: 'REFLEX', reasons: [{ code: 'provider_failed', detail }] };
}

function withHint(desk: Desk, decision: Decision, asked: Asked, switches: Switches): Decision {
  const found = hintFor(desk, asked, switches);
  return found
    ? { ...decision, route: found.route, hint: found.hint, reasons: [...decision.reasons, found.reason] }
    : decision;
}

/** Chooses the route for one request. It runs nothing and writes nothing. The reflexes in `whatIf` count as live and trusted. */
export function decide(desk: Desk, asked: Asked, whatIf?: ReflexSet): Decided {
  return desk.store.reading(() => chooseRoute(desk, asked, whatIf));
}

function chooseRoute(desk: Desk, asked: Asked, trusted?: ReflexSet): Decided {
  const whatIf = trusted !== undefined;
  const switches = whatIf ? { ...readSwitches(desk), routing: true } : switchesFor(desk, asked.person);
  const { winner, reasons, runners_up } = asked.doubt
    ? { winner: null, reasons: [asked.doubt], runners_up: [] }
    : selectReflex(trusted ?? approvedReflexSet(desk), asked, desk.now());
  if (!winner) {
    const off = reasonsIn(switchGates(switches, '', asked.person));
    return { decision: withHint(desk, { ...slow([...off, ...reasons]), runners_up }, asked, switches) };
  }

  const fit = fitOf(desk, winner, asked, switches, whatIf);
  const declined = { ...slow(reasonsIn(fit.gates)), fit, runners_up };
  const reflex = whatIf ? null : winner.routable.approved;
  const action = reflex ? actionFor(desk, reflex, fit) : declined.reasons.length === 0 ? 'run' : 'none';
  const fitted = reflex ? { reflex, action } : undefined;
  const planned = { ...declined, reflex: fit.reflex, slots: fit.slots, steps: fit.steps };
  if (action === 'run') {
    const fits = asked.cron_job === null ? `fits "${fit.template}"` : "is its job's prompt";
    const how = fit.template === null ? 'calls it by name' : fits;
    const matched = { code: 'matched', detail: `The request ${how}, and every gate is open.` };
    return {
      decision: {
        ...planned,
        route: 'REFLEX',
        reasons: [matched, ...(fit.new_values ? [newValueReason(fit.new_values)] : [])],
      },
      fitted,
      routable: winner.routable,
    };
  }
  // A turn that is compared, or may teach a value, gets no hint, which would lead the model to agree.
  if (action === 'shadow') return { decision: planned, fitted };
  if (action === 'spot_check') return { decision: { ...planned, reasons: [SPOT_CHECK] }, fitted };
  if (fit.new_values) return { decision: declined, fitted };
  return { decision: withHint(desk, declined, asked, switches), fitted };
}
