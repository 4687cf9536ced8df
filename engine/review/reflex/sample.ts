import type { Sample, SampleRequest } from '../../../shared/contract/reflexes.ts';
import { Refusal } from '../../../shared/reason.ts';
import { branchesOf, isInputName } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { getEpisodes } from '../../episodes/episodes.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import type { Start } from '../../reflexes/program/interpreter.ts';
import { startingValues } from '../../reflexes/program/render.ts';
import { timeZoneOf } from '../../reflexes/verify/backtest/history.ts';
import type { Desk } from '../../store/desk.ts';
import { type PastPlay, playOn, playPast } from './past-play.ts';
import { remediesFor } from './remedies.ts';

// What a run starts with follows from every run before it, and a sample is asked for at each key.
const starts = new WeakMap<ReflexFile, Map<string, Start>>();

export function keepStarts(file: ReflexFile, plays: PastPlay[]): void {
  starts.set(file, new Map(plays.map(({ episode, start }) => [episode.id, start])));
}

function pastStart(desk: Desk, file: ReflexFile, id: string): Start | undefined {
  if (!starts.get(file)?.has(id)) keepStarts(file, playPast(desk, file));
  return starts.get(file)?.get(id);
}

/** A first run, now, with the inputs that the first branch checks. */
function freshStart(desk: Desk, file: ReflexFile): Start {
  const [now, timeZone] = [desk.now(), timeZoneOf(desk)];
  const inputs = Object.keys(branchesOf(file)[0]?.when ?? {})
    .filter((name) => isInputName(name) && !file.steps.some(({ id }) => id === name))
    .map((name) => ({ name, output: '', failed: false, exact: true }));
  const slots = Object.fromEntries(Object.keys(file.slots).map((name) => [name, name]));
  return { values: startingValues(file, slots, now, { timeZone }), inputs, now, timeZone };
}

/** Where a past run leads, with any of its outputs typed over. */
export function sampleOf(desk: Desk, { yaml, episode_id, outputs }: SampleRequest): Sample {
  const file = requireReflex(yaml, 'The reflex');
  const [episode] = getEpisodes(desk, episode_id === undefined ? [] : [episode_id]);
  const start =
    episode_id === undefined ? freshStart(desk, file) : episode && pastStart(desk, file, episode_id);
  if (!start) throw new Refusal('no_episode', 'This run has been forgotten, or no longer fits the reflex.');
  const typed = episode
    ? outputs
    : { ...Object.fromEntries(file.steps.map(({ id }) => [id, ''])), ...outputs };
  const recorded = episode ?? { steps: [], cwd: null };
  const ending = playOn(file, start, recorded, typed);
  const { branch, answer, reason, line, played } = ending;
  const printed = [
    ...(start.inputs ?? []).map(({ name, output }) => ({ of: name, output: outputs[name] ?? output })),
    ...played.map(({ step, output, assumed }) => ({ of: step.id, output: assumed ? null : output })),
  ];
  return {
    run: episode
      ? {
          episode_id: episode.id,
          at: episode.at,
          request: episode.request.slice(0, 300),
          reply: episode.reply,
        }
      : null,
    outputs: printed,
    branch,
    answer,
    reason,
    line,
    remedies: remediesFor(file, ending, printed, (edited) => playOn(edited, start, recorded, typed)),
  };
}
