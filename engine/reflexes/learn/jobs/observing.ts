import type { Episode } from '../../../../shared/episode.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { stepFailure } from '../../../outcomes/step-failure.ts';
import { plainlyChanges } from '../../../steps/effects.ts';
import { type Recorded, recordingOf } from '../../../steps/recording.ts';
import { isHousekeeping, onlyLooks } from '../../../steps/role.ts';
import { workOf } from '../../../steps/work.ts';
import { captureFrom } from '../../program/capture.ts';
import { clockValues } from '../../program/clock.ts';
import { renderStep } from '../../program/render.ts';
import { faultOf, stepOutput } from '../../program/result.ts';
import type { Observed } from '../branches/observed.ts';
import { familyOf } from './routine.ts';

/** Digging is a look, an attempt that failed, or the job's own command tried another way. */
function changesSomething({ work, step }: Recorded, episode: Episode, families: Set<string>): boolean {
  const recorded = episode.steps[step];
  if (isHousekeeping(work.call) || onlyLooks(work.call) || (recorded && stepFailure(recorded))) return false;
  return plainlyChanges(work.call) || !families.has(familyOf(work));
}

/** What a run gave for each input and step, and what the model did beyond them. */
export function observe(episode: Episode, { steps, clock }: Pick<ReflexFile, 'steps' | 'clock'>, timeZone?: string): Observed {
  const at = new Date(episode.at);
  const known = clockValues(clock, at, timeZone);
  const values = { ...known };
  const sources: Observed['sources'] = {};
  for (const { name, output, exact } of episode.inputs) sources[name] = { output: output.trim(), exit: null, whole: exact };
  const recording = recordingOf(episode.steps, episode.cwd);
  const families = new Set<string>();
  for (const step of steps) {
    const rendered = renderStep(step, values);
    const result = rendered.ok ? recording.answer(rendered.call)?.result : null;
    if (!rendered.ok || !result || faultOf(step, result)) break;
    const { text, exit, whole } = stepOutput(step.tool, result);
    sources[step.id] = { output: text, exit, whole };
    values[`${step.id}.output`] = text;
    for (const [name, capture] of Object.entries(step.capture ?? {})) {
      const value = captureFrom(text, capture);
      if (value !== null) known[`${step.id}.${name}`] = values[`${step.id}.${name}`] = value;
    }
    for (const work of workOf(rendered.call)) families.add(familyOf(work));
  }
  const rest = recording.rest();
  return {
    id: episode.id,
    at,
    sources,
    known,
    reply: episode.reply,
    acted: rest.some((each) => changesSomething(each, episode, families)),
    lean: rest.every(({ work }) => isHousekeeping(work.call)),
    handedOver: episode.by_reflex,
  };
}
