import type { TriedDecision, TriedRequest } from '../../shared/contract/routing.ts';
import type { Seen } from '../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { callLine } from '../../shared/reflex/wording.ts';
import { toolResultOf } from '../hermes/tool-results.ts';
import { type Ending, play, type Start } from '../reflexes/program/interpreter.ts';
import { startingValues } from '../reflexes/program/render.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { checksEveryLine } from '../reflexes/verify/backtest/job-runs.ts';
import { divisionsOf, type RecordedStep, recordingOf } from '../steps/recording.ts';
import type { Desk } from '../store/desk.ts';
import { askedInTrial } from './asked.ts';
import { decide } from './decide.ts';
import { type RoutableReflex, whatIfReflexSet } from './select.ts';
import { lastSeen } from './last-seen.ts';
import { endsTheTurn } from './rules.ts';

type TriedRun = NonNullable<TriedDecision['run']>;

const isWhole = ({ played }: Pick<Ending, 'played'>): boolean => !played.some(({ assumed }) => assumed);

function replay(file: ReflexFile, start: Start, steps: RecordedStep[], cwd: string | null): Ending {
  const playOn = (recorded: RecordedStep[]): Ending => {
    const recording = recordingOf(recorded, cwd);
    return play(file, start, (move) => {
      const answer = isWhole(move) ? recording.answer(move.call) : null;
      return answer ? answer.result : 'assume';
    });
  };
  const ending = playOn(steps);
  if (isWhole(ending)) return ending;
  // Where two steps were recorded as one call, shapes for every line may show which printed what.
  const [only, ...others] = divisionsOf(steps, cwd)
    .map(playOn)
    .filter((each) => isWhole(each) && each.branch !== null && checksEveryLine(file, each.branch));
  return only && others.length === 0 ? only : ending;
}

function runOf({ state, answer, branch, line, reason, played }: Ending): TriedRun {
  const unrecorded = played.findIndex(({ assumed }) => assumed);
  const steps = played
    .slice(0, unrecorded < 0 ? undefined : unrecorded)
    .map(({ step, call, output, accepted }) => ({ id: step.id, ...call, output, accepted }));
  const missed = played[unrecorded];
  if (missed) {
    const detail = `No recorded call shows what \`${callLine(missed.call).slice(0, 120)}\` gives.`;
    return { state: 'handed_over', answer: null, branch: null, line: null, detail, steps };
  }
  const last = played.at(-1);
  const stops = last && reason && endsTheTurn(last.call, reason);
  return { state: stops ? 'stopped' : state, answer, branch, line, detail: reason?.detail ?? '', steps };
}

/**
 * Decides each request and, where it comes with recorded results, plays the reflex that would serve it. A job's requests
 * are taken as its next runs, in order. Nothing is run or stored.
 */
export function tryRequests(desk: Desk, requests: TriedRequest[], whatIf: boolean): TriedDecision[] {
  const reflexSet = whatIf ? whatIfReflexSet(desk) : undefined;
  const timeZone = timeZoneOf(desk);
  const seen = new Map<RoutableReflex, Seen | null>();
  return requests.map((request) => {
    const asked = askedInTrial(desk, request);
    const { decision, routable } = decide(desk, asked, reflexSet);
    if (!request.results || !routable || decision.route !== 'REFLEX') return decision;

    const { file, skill_dir: skillDir, approved } = routable;
    const now =
      request.at == null ? null : new Date(typeof request.at === 'number' ? request.at * 1000 : request.at);
    const values = startingValues(file, decision.slots, now ?? desk.now(), { skillDir, timeZone });
    const last = seen.get(routable) ?? lastSeen(desk, file, approved, now?.toISOString());
    const start: Start = { values, inputs: asked.inputs, now, timeZone, last };
    const steps = request.results.map(({ tool, args, result }) => ({
      tool,
      args,
      result: result === null ? null : toolResultOf(result),
    }));
    const ending = replay(file, start, steps, request.cwd ?? null);
    if (asked.cron_job !== null)
      seen.set(routable, isWhole(ending) ? ending.seen : { ...ending.seen, branch: null });
    return { ...decision, run: runOf(ending) };
  });
}
