import type { Episode, Step, ToolResult } from '../../../../shared/episode.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { SKILL_DIR, type Values } from '../../../../shared/reflex/template.ts';
import { stepFailure } from '../../../outcomes/step-failure.ts';
import { plainlyChanges } from '../../../steps/effects.ts';
import { recordingOf } from '../../../steps/recording.ts';
import { isHousekeeping, onlyLooks } from '../../../steps/role.ts';
import { sameWork, type StepWork, workOf } from '../../../steps/work.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { captureFrom } from '../../program/capture.ts';
import { clockValues } from '../../program/clock.ts';
import { planStep } from '../../program/render.ts';
import { stepOutput } from '../../program/result.ts';
import type { Observed } from '../branches/observed.ts';
import type { Example } from './example.ts';
import { isOrientation, skillFolderIn, traceOf } from './trace.ts';

/** A run of the same request that went another way than the examples. */
export interface Counterexample {
  run: Observed;
  /** How many of the reflex's steps it took. If that is all of them, it went on to change something else. */
  steps: number;
}

function begun(file: ReflexFile, { id, at, reply }: Episode, slots: SlotValues, timeZone?: string): Observed {
  const known = { ...clockValues(file.clock, new Date(at), timeZone), ...slots };
  return { id, at: new Date(at), sources: {}, known, reply, acted: false, lean: false };
}

function addResult(run: Observed, { id, tool, capture = {} }: ReflexStep, result: ToolResult | null): void {
  if (!result) return;
  const { text, exit, whole } = stepOutput(tool, result);
  run.sources[id] = { output: text, exit, whole };
  for (const [name, each] of whole ? Object.entries(capture) : []) {
    const value = captureFrom(text, each);
    if (value !== null) run.known[`${id}.${name}`] = value;
  }
}

export function observeExample(
  file: ReflexFile,
  { trace, core, extras }: Example,
  slots: SlotValues,
  timeZone?: string,
): Observed {
  const run = begun(file, trace.episode, slots, timeZone);
  for (const [index, step] of file.steps.entries()) addResult(run, step, core[index]?.step.result ?? null);
  return { ...run, lean: [...extras, ...trace.errors].every(isOrientation) };
}

function contraryOf(
  file: ReflexFile,
  episode: Episode,
  slots: SlotValues,
  timeZone?: string,
): Counterexample | null {
  const run = begun(file, episode, slots, timeZone);
  const recording = recordingOf(episode.steps, episode.cwd);
  const folder = skillFolderIn(traceOf(episode));
  const outputs: Values = folder ? { [SKILL_DIR]: folder } : {};
  const taken: StepWork[] = [];
  for (const [steps, step] of file.steps.entries()) {
    const planned = planStep(step, { ...outputs, ...run.known });
    const answer = planned.ok ? recording.answer(planned.call) : null;
    if (!answer) return planned.ok && recording.skip(planned.call) ? null : { run, steps };
    addResult(run, step, answer.result);
    taken.push(...(planned.ok ? workOf(planned.call, episode.cwd) : []));
    outputs[`${step.id}.output`] = run.sources[step.id]?.output ?? '';
  }
  const acted = recording.rest().some(({ step, work }) => {
    const isAgain = taken.some((each) => sameWork(each, work)) && !plainlyChanges(work.call);
    return !(
      isAgain ||
      isHousekeeping(work.call) ||
      onlyLooks(work.call) ||
      stepFailure(episode.steps[step] as Step)
    );
  });
  return acted ? { run: { ...run, acted }, steps: file.steps.length } : null;
}

/** The episodes that the reflex would have taken, in which the model began as it does and then stopped short or did more. */
export function counterexamplesIn(
  file: ReflexFile,
  episodes: Episode[],
  timeZone?: string,
): Counterexample[] {
  if (episodes.length === 0) return [];
  const matcher = buildMatcher([{ file }], { timeZone });
  return episodes.flatMap((episode) => {
    const { fit } = matcher.match(episode.request, { now: new Date(episode.at) });
    const contrary = fit && contraryOf(file, episode, fit.slots, timeZone);
    return contrary && contrary.steps > 0 ? [contrary] : [];
  });
}
