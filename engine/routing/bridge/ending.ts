import type { TurnEnded } from '../../../shared/bridge.ts';
import type { ReflexRun } from '../../../shared/decision.ts';
import { reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { slow } from '../decide.ts';
import { amendDecision, decisionOfTurn, type Logged, recordCost } from '../decisions.ts';
import { bytesOfRun, type RunEnd, endRun, recordSaved } from '../runs.ts';
import { savedBy } from '../savings.ts';

const TOO_LATE = {
  code: 'too_late',
  detail: 'The desk did not answer in time, so Hermes went on without it.',
};
const NEVER_ASKED = {
  code: 'never_started',
  detail:
    "Hermes never came for the first step: it was interrupted, or is in an API mode that skips the plugin's middleware.",
};

/** How a run ended, where Hermes's account overrules the engine's. None of these is the reflex's fault. */
function trueEnding(run: ReflexRun, turn: TurnEnded): RunEnd | null {
  if (turn.lost_engine && run.outcome !== 'failure') {
    const state = turn.model_calls > 0 ? 'fell_back' : 'stopped';
    return { state, detail: 'The engine stopped answering part-way.', outcome: 'unknown' };
  }
  if (run.state === 'running')
    return { state: 'stopped', detail: 'The turn was interrupted.', outcome: 'unknown' };
  if (run.state !== 'answered' || turn.model_calls === 0) return null;
  const detail = 'It answered, and then Hermes called the model all the same (see agent.verify_on_stop).';
  return { state: 'handed_over', detail, outcome: run.outcome };
}

function settleRun(desk: Desk, seq: number, run: ReflexRun, turn: TurnEnded): void {
  const ending = trueEnding(run, turn);
  if (ending) endRun(desk, seq, run.steps.slice(0, turn.issued), ending);
  const [reflex] = reflexesCalled(desk, bytesOfRun(desk, seq)?.id ?? '');
  const saved = reflex && savedBy(desk, reflex, { ...run, ...ending }, turn);
  if (saved) recordSaved(desk, seq, saved);
}

/** Records what the turn cost, and corrects the record where the plugin did not do as it was told. */
export function endTurn(desk: Desk, turn: TurnEnded): Logged | undefined {
  const decision = decisionOfTurn(desk, turn.turn);
  if (!decision) return undefined;
  const { seq, run, route, fit, runners_up } = decision;
  recordCost(desk, seq, turn);
  if (run) settleRun(desk, seq, run, turn);
  else if (route === 'REFLEX' || (route !== 'SLOW' && turn.lost_engine)) {
    amendDecision(desk, seq, { ...slow([turn.lost_engine ? TOO_LATE : NEVER_ASKED]), fit, runners_up });
  }
  return decision;
}
