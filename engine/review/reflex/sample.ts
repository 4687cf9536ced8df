import type { Sample, SampleRequest } from '../../../shared/contract/reflexes.ts';
import type { Episode, PromptInput } from '../../../shared/episode.ts';
import { Refusal } from '../../../shared/reason.ts';
import { branchesOf, isInputName } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { valueOf } from '../../../shared/reflex/template.ts';
import { getEpisodes } from '../../episodes/episodes.ts';
import { buildMatcher } from '../../reflexes/match/matcher.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { type Ending, play } from '../../reflexes/program/interpreter.ts';
import { startingValues } from '../../reflexes/program/render.ts';
import { circumstancesOf, timeZoneOf } from '../../reflexes/verify/backtest/history.ts';
import { seenInHistory } from '../../reflexes/verify/backtest/job-runs.ts';
import { retrace } from '../../reflexes/verify/backtest/retrace.ts';
import { type Typed, typedInputs, typedResult } from '../../reflexes/verify/backtest/typed-over.ts';
import type { Desk } from '../../store/desk.ts';
import { remediesFor } from './remedies.ts';

const REQUEST_SHOWN = 300;

interface Occasion {
  run: Sample['run'];
  inputs: PromptInput[];
  playWith: (file: ReflexFile) => Ending;
}

function pastRun(desk: Desk, file: ReflexFile, episode: Episode | undefined, typed: Typed): Occasion {
  const matcher = buildMatcher([{ file }], circumstancesOf(desk));
  const fit = episode && matcher.match(episode.request, { now: new Date(episode.at) }).fit;
  if (!episode || !fit)
    throw new Refusal('no_episode', 'This run has been forgotten, or no longer fits the reflex.');
  const { id, at, request, reply, inputs } = episode;
  const [timeZone, last] = [timeZoneOf(desk), seenInHistory(desk, file, { before: at })];
  return {
    run: { episode_id: id, at, request: request.slice(0, REQUEST_SHOWN), reply },
    inputs: typedInputs(inputs, typed),
    playWith: (each) => retrace(each, fit.slots, episode, timeZone, last, typed).ending,
  };
}

/** A first run, now, with the inputs that the first branch checks. Each slot holds its own name. */
function madeUpRun(desk: Desk, file: ReflexFile, typed: Typed): Occasion {
  const [now, timeZone] = [desk.now(), timeZoneOf(desk)];
  const inputs = Object.keys(branchesOf(file)[0]?.when ?? {})
    .filter((name) => isInputName(name) && !file.steps.some(({ id }) => id === name))
    .map((name) => ({ name, output: valueOf(typed, name) ?? '', failed: false, exact: true }));
  const slots = Object.fromEntries(Object.keys(file.slots).map((name) => [name, name]));
  const start = {
    values: startingValues(file, slots, now, { timeZone }),
    inputs,
    now,
    timeZone,
    partial: true,
  };
  return {
    run: null,
    inputs,
    playWith: (each) => play(each, start, ({ step }) => typedResult(valueOf(typed, step.id) ?? '')),
  };
}

/** Where a run leads, with any of its outputs typed over. */
export function sampleOf(desk: Desk, { yaml, episode_id, outputs: typed }: SampleRequest): Sample {
  const file = requireReflex(yaml, 'The reflex');
  const { run, inputs, playWith } =
    episode_id === undefined
      ? madeUpRun(desk, file, typed)
      : pastRun(desk, file, getEpisodes(desk, [episode_id])[0], typed);
  const ending = playWith(file);
  const { branch, answer, reason, line, played } = ending;
  const outputs = [
    ...inputs.map(({ name, output }) => ({ of: name, output })),
    ...played.map(({ step, output, assumed }) => ({ of: step.id, output: assumed ? null : output })),
  ];
  return {
    run,
    outputs,
    branch,
    answer,
    reason,
    line,
    remedies: remediesFor(file, ending, outputs, playWith),
  };
}
