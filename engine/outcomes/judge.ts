import type { Episode, Step } from '../../shared/episode.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import type { Evidence, Outcome, OutcomeKind } from '../../shared/outcome.ts';
import { excuseFor } from './excuses.ts';
import { signalContextOf } from './signal-context.ts';
import { agentSignals } from './signals/agent.ts';
import { cronSignals, isEmptyRun } from './signals/cron.ts';
import { doubtSignals } from './signals/doubts.ts';
import { errorSignals } from './signals/errors.ts';
import { personSignals } from './signals/person.ts';
import type { SignalContext, SignalMatch, Signal } from './signals/signal.ts';
import { unsupportedSignal } from './signals/unsupported.ts';
import { workSignals } from './signals/work.ts';
import { stepFailure } from './step-failure.ts';

export const SIGNALS: Signal[] = [
  ...errorSignals,
  ...cronSignals,
  ...personSignals,
  ...agentSignals,
  ...workSignals,
  unsupportedSignal,
  ...doubtSignals,
];

/** Log-odds of success, by signal. */
export type Weights = Record<string, number>;
export const DEFAULT_WEIGHTS: Weights = Object.fromEntries(SIGNALS.map(({ code, weight }) => [code, weight]));

/** The log-odds of success before any signal: four turns in five go well. */
const BASE = 1.4;
const FAILURE_BELOW = 0.35;
const SUCCESS_FROM = 0.6;
const FAILURE_SLOPE = 0.4;
const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));
const logit = (probability: number): number => Math.log(probability / (1 - probability));
const CONFIRMING = SIGNALS.filter((signal) => signal.confirms).map((signal) => signal.code);
const DISPUTING = SIGNALS.filter((signal) => signal.disputes).map((signal) => signal.code);

/** All that the weights act on. It holds no text, so it can be kept with a verdict and weighed again. */
export interface Findings {
  /** By signal, for those that were seen. */
  strengths: Record<string, number>;
  /** Whether the episode can be judged: `excused` is always unknown, and `idle` needs confirming. Verdicts store this key. */
  status: 'judged' | 'excused' | 'idle';
}

export interface Examination extends Findings {
  /** Strongest first. */
  evidence: Evidence[];
}

/** A faint sign, such as an apology that may be mere courtesy, is no dispute. */
export const isDisputed = ({ strengths }: Findings): boolean =>
  DISPUTING.some((code) => (strengths[code] ?? 0) >= 0.5);

function pointsTo({ code, weight }: Signal): OutcomeKind {
  if (code === 'no_steps' || Math.abs(weight) < 0.75) return 'unknown';
  return weight > 0 ? 'success' : 'failure';
}

/** Asked only to remember something or to write a skill, that is the work. */
const keepsNote = (step: Step): boolean =>
  isKind(step, 'remember', 'manage_skill') && step.result !== null && !stepFailure(step);

/** The agent declined; or no tool ran, and no skill was called on or the agent only asked back. */
function isIdle(context: SignalContext): boolean {
  const { episode, work, admission } = context;
  if (admission?.kind === 'declined') return true;
  if (episode.kind === 'cron') return isEmptyRun(context);
  if (episode.skills.length === 0 && episode.steps.some(keepsNote)) return false;
  const usedSkill = episode.skills.some(({ via }) => via !== 'carried');
  return work.length === 0 && (!usedSkill || /[?？]\s*$/.test(episode.reply?.slice(-20) ?? ''));
}

/** Gathers the evidence on an episode. `following` are the later episodes of its session, in order. */
export function examine(episode: Episode, following: Episode[], leftOut: string | null = null): Examination {
  const context = signalContextOf(episode, following, leftOut);
  const seen: (SignalMatch & { signal: Signal; strength: number })[] = [];
  for (const signal of SIGNALS) {
    const found = signal.find(context);
    if (found) seen.push({ signal, strength: found.strength ?? 1, detail: found.detail, step: found.step });
  }
  seen.sort((a, b) => Math.abs(b.signal.weight * b.strength) - Math.abs(a.signal.weight * a.strength));
  const strengths = Object.fromEntries(seen.map(({ signal, strength }) => [signal.code, strength]));
  const evidence = seen.map(({ signal, detail, step }): Evidence => {
    return { code: signal.code, detail, points_to: pointsTo(signal), call_id: step?.call_id ?? null };
  });

  const excuse = excuseFor(context);
  if (excuse) return { strengths, status: 'excused', evidence: [excuse, ...evidence] };
  return { strengths, status: isIdle(context) ? 'idle' : 'judged', evidence };
}

/** The logistic function of the weighted signals, which verdicts retune. */
export function probabilityOf({ strengths }: Findings, weights: Weights): number {
  const odds = Object.entries(strengths).reduce(
    (sum, [code, strength]) => sum + (weights[code] ?? 0) * strength,
    BASE,
  );
  return logistic(odds);
}

/** Signs of failure mostly repeat each other, so their sum is surer than labelled turns bear out. No outcome changes by this. */
function calibrated(probability: number): number {
  if (probability >= FAILURE_BELOW) return probability;
  const edge = logit(FAILURE_BELOW);
  return logistic(edge + FAILURE_SLOPE * (logit(probability) - edge));
}

export function weigh(
  findings: Findings,
  weights: Weights,
): Pick<Outcome, 'outcome' | 'confirmed' | 'probability'> {
  const probability = Math.round(calibrated(probabilityOf(findings, weights)) * 1e4) / 1e4;
  const vouched = CONFIRMING.some((code) => code in findings.strengths && (weights[code] ?? 0) > 0);
  const { status } = findings;
  const succeeded =
    probability >= SUCCESS_FROM &&
    !isDisputed(findings) &&
    (status === 'judged' || (status === 'idle' && vouched));
  // Verdicts on other episodes may come to overturn a failure, but never only blur it.
  const lowest = succeeded ? probability : Math.min(probability, probabilityOf(findings, DEFAULT_WEIGHTS));
  if (status !== 'excused' && lowest < FAILURE_BELOW)
    return { outcome: 'failure', confirmed: false, probability };
  return { outcome: succeeded ? 'success' : 'unknown', confirmed: succeeded && vouched, probability };
}

export function judge(episode: Episode, following: Episode[] = [], weights = DEFAULT_WEIGHTS): Outcome {
  const examination = examine(episode, following);
  return { ...weigh(examination, weights), evidence: examination.evidence, judged_by: 'signals' };
}
