import type { Episode } from '../../../../shared/episode.ts';
import type { Seen } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import { SKILL_DIR, valueOf } from '../../../../shared/reflex/template.ts';
import { plainlyChanges } from '../../../steps/effects.ts';
import { type RecordedWork, recordingOf } from '../../../steps/recording.ts';
import { onlyLooks } from '../../../steps/role.ts';
import { skillFolderIn, traceOf } from '../../learn/compiling/trace.ts';
import { type Ending, type PlayedStep, play } from '../../program/interpreter.ts';
import { startingValues } from '../../program/render.ts';
import { type Typed, typedInputs, typedResult } from './typed-over.ts';

export interface Retraced extends PlayedStep {
  /** The indexes of the episode's steps that did the same work; none if the model did not, or not in this order. */
  used: number[];
}

/** A reflex played on what the model's calls gave. A step that the model did not take is assumed. */
export interface Retracing {
  ending: Ending;
  moves: Retraced[];
  /** The model's work that no step of the reflex stands for. */
  rest: RecordedWork[];
}

export function retrace(
  file: ReflexFile,
  slots: SlotValues,
  episode: Episode,
  timeZone?: string,
  last: Seen | null = null,
  typed: Typed = {},
): Retracing {
  const now = new Date(episode.at);
  const namesItsSkill = JSON.stringify(file.steps).includes(SKILL_DIR);
  const skillDir = namesItsSkill ? skillFolderIn(traceOf(episode)) : undefined;
  const values = startingValues(file, slots, now, { skillDir, timeZone });
  const start = {
    values,
    inputs: typedInputs(episode.inputs, typed),
    now,
    timeZone,
    last,
    partial: namesItsSkill && !skillDir,
  };
  const recording = recordingOf(episode.steps, episode.cwd);
  // Nearly every job runs a program that the desk cannot see into, and models call those side by side in any order.
  const keepsItsPlace =
    episode.kind === 'cron' ? plainlyChanges : (call: PlayedStep['call']) => !onlyLooks(call);
  const used: number[][] = [];
  let lastAct = -1;
  const ending = play(file, start, ({ step: { id }, call }) => {
    const answer = recording.answer(call);
    const steps = answer?.used ?? recording.skip(call) ?? [];
    const isOrdered = keepsItsPlace(call);
    const isInPlace = !isOrdered || steps.every((step) => step >= lastAct);
    used.push(isInPlace ? steps : []);
    if (isOrdered) lastAct = Math.max(lastAct, ...steps);
    const output = valueOf(typed, id);
    if (output !== undefined) return typedResult(output, answer?.result);
    return answer && isInPlace ? answer.result : 'assume';
  });
  const moves = ending.played.map((played, at) => ({ ...played, used: used[at] ?? [] }));
  return { ending, moves, rest: recording.rest() };
}
