import type { Episode, ToolResult } from '../../../shared/episode.ts';
import type { Seen } from '../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { valueOf } from '../../../shared/reflex/template.ts';
import { skillFolderIn, traceOf } from '../../reflexes/learn/compiling/trace.ts';
import { buildMatcher } from '../../reflexes/match/matcher.ts';
import { type Ending, play, type Start } from '../../reflexes/program/interpreter.ts';
import { startingValues } from '../../reflexes/program/render.ts';
import { circumstancesOf, historyFor, loaderFor } from '../../reflexes/verify/backtest/history.ts';
import { recordingOf } from '../../steps/recording.ts';
import type { Desk } from '../../store/desk.ts';

export interface PastPlay {
  episode: Episode;
  /** With the run's own time and inputs, and what the run before it left. */
  start: Start;
  ending: Ending;
}

/** A typed output has the recorded exit code, and nothing of it is cut or masked. */
function resultWith(output: string, recorded: ToolResult | null | undefined): ToolResult {
  return { fields: { output, exit_code: recorded?.fields?.exit_code ?? 0 }, text: '', exact: true };
}

/** Plays the file on what a run recorded, or on `typed` outputs in its place. A step with neither is assumed. */
export function playOn(
  file: ReflexFile,
  start: Start,
  episode: Pick<Episode, 'steps' | 'cwd'>,
  typed: Record<string, string> = {},
): Ending {
  const recording = recordingOf(episode.steps, episode.cwd ?? file.when.scope.cwd);
  const inputs = start.inputs?.map((input) => {
    const output = valueOf(typed, input.name);
    return output === undefined ? input : { name: input.name, output, failed: false, exact: true };
  });
  return play(file, { ...start, inputs }, ({ step, call }) => {
    const [recorded, output] = [recording.answer(call), valueOf(typed, step.id)];
    if (output !== undefined) return resultWith(output, recorded?.result);
    return recorded ? recorded.result : 'assume';
  });
}

/** The file as it stands on each past run that it fits, oldest first. */
export function playPast(desk: Desk, file: ReflexFile): PastPlay[] {
  const circumstances = circumstancesOf(desk);
  const [matcher, { timeZone }] = [buildMatcher([{ file }], circumstances), circumstances];
  let last: Seen | null = null;
  return historyFor(desk, file, loaderFor(desk)).flatMap(({ episode }) => {
    const now = new Date(episode.at);
    const { fit } = matcher.match(episode.request, { now });
    if (!fit) return [];
    const skillDir = skillFolderIn(traceOf(episode));
    const values = startingValues(file, fit.slots, now, { skillDir, timeZone });
    const start = { values, inputs: episode.inputs, now, timeZone, last };
    const ending = playOn(file, start, episode);
    if (episode.kind === 'cron') last = ending.seen;
    return [{ episode, start, ending }];
  });
}
