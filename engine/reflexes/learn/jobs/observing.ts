import type { Episode } from '../../../../shared/episode.ts';
import { SILENT } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { isHousekeeping } from '../../../steps/role.ts';
import { faultOf, stepOutput } from '../../program/result.ts';
import { differencesOf, isVariantOf } from '../../verify/backtest/differences.ts';
import { type Retracing, retrace } from '../../verify/backtest/retrace.ts';
import type { Observed } from '../branches/observed.ts';

type Steps = Pick<ReflexFile, 'steps' | 'clock'>;

export interface ObservedRun extends Observed {
  /** The model did a step's work with other options, so the run does not show what the step would have given. */
  variant: boolean;
}

/** Plays the steps on a run with no check but the exit codes that the run itself had. */
function unchecked(episode: Episode, { steps, clock }: Steps, timeZone?: string): Retracing {
  const when = Object.fromEntries(episode.inputs.map(({ name }) => [name, {}]));
  const header = { format: 2 as const, name: '', when: { requests: [], scope: { person: '' } }, slots: {} };
  for (;;) {
    const file = { ...header, steps, clock, branches: [{ when, answer: SILENT }], answer: SILENT };
    const retracing = retrace(file, {}, episode, timeZone);
    const last = retracing.moves.at(-1);
    const exit_code = last?.result && !last.accepted && stepOutput(last.step.tool, last.result).exit;
    if (!last || !exit_code || last.step.id in when) return retracing;
    when[last.step.id] = { exit_code };
  }
}

function observeAfresh(episode: Episode, steps: Steps, timeZone?: string): ObservedRun {
  const retracing = unchecked(episode, steps, timeZone);
  const { missing, unplanned, afterwards, probes } = differencesOf(retracing, episode);
  const sources: Observed['sources'] = {};
  for (const { name, output, exact } of episode.inputs)
    sources[name] = { output: output.trim(), exit: null, whole: exact };
  for (const { step, result } of retracing.moves) {
    if (!result || faultOf(step, result)) break;
    const { text, exit, whole } = stepOutput(step.tool, result);
    sources[step.id] = { output: text, exit, whole };
  }
  return {
    id: episode.id,
    at: new Date(episode.at),
    sources,
    known: Object.fromEntries(
      Object.entries(retracing.ending.values).filter(
        ([name]) => name in steps.clock || (name.includes('.') && !name.endsWith('.output')),
      ),
    ),
    reply: episode.reply,
    acted: unplanned.length + afterwards.length + probes.length > 0,
    probed: probes.length > 0 && unplanned.length + afterwards.length === 0,
    lean: retracing.rest.every(({ work }) => isHousekeeping(work.call)),
    handedOver: episode.by_reflex,
    variant: missing.length > 0 && missing.every(({ call }) => isVariantOf(call, episode.steps)),
  };
}

const observed = new WeakMap<Episode, Map<string, ObservedRun>>();

/** What a run gave for each input and step, and what the model did beyond them. */
export function observe(episode: Episode, { steps, clock }: Steps, timeZone?: string): ObservedRun {
  const known = observed.get(episode) ?? new Map<string, ObservedRun>();
  const key = JSON.stringify([steps, clock, timeZone]);
  const run = known.get(key) ?? observeAfresh(episode, { steps, clock }, timeZone);
  observed.set(episode, known.set(key, run));
  return run;
}
