import type { Episode, Step } from '../../shared/episode.ts';
import { commandOf } from '../../shared/hermes/tools.ts';
import type { Evidence, OutcomeKind } from '../../shared/outcome.ts';
import type { Recovery } from '../../shared/record.ts';
import { type Errors, classifyErrors } from './step-errors.ts';
import { stepFailure } from './step-failure.ts';
import { isHousekeeping, roleOf } from '../steps/role.ts';
import { OUT_OF_ITERATIONS, scriptErrorOf, skippedSkillOf } from './signals/cron.ts';
import { errorPattern } from './error-pattern.ts';

/** What went wrong in an episode, whether or not it was put right. */
export interface Failure {
  /** Equal for failures of one failure mode. */
  pattern: string;
  message: string;
  /** `error` is a tool's; `correction` the person's; `other` is any other sign of failure. */
  source: 'error' | 'correction' | 'other';
  /** The agent got past the error by doing something else, rather than by trying again. */
  worked_around: boolean;
}

const LONGEST_MESSAGE = 200;
const MOST_STEPS = 6;

type Sign = Pick<Failure, 'source' | 'pattern'>;

const CORRECTED: Sign = { source: 'correction', pattern: 'The person had to correct it or ask again' };
const ADMITTED: Sign = { source: 'other', pattern: 'The agent said that it had not done the job' };
const NO_SIGN: Sign = { source: 'other', pattern: 'Judged a failure, though no step failed' };

/** A failure with no failed step is told by its evidence, and grouped by the kind of that: people's words vary too much to group by. */
const SIGNS: Record<string, Sign> = {
  correction: CORRECTED,
  repetition: CORRECTED,
  undone: CORRECTED,
  apology: CORRECTED,
  reworked: CORRECTED,
  doubted: CORRECTED,
  admission: ADMITTED,
  declared_failure: ADMITTED,
  iteration_limit: { source: 'other', pattern: OUT_OF_ITERATIONS },
};

/** A command in full; another tool's arguments only where they are short, as a file's whole text would be no help. */
function written(step: Step): string {
  return (
    commandOf(step) ??
    `${step.tool} ${JSON.stringify(step.args, (_, value: unknown) => (typeof value === 'string' && value.length > LONGEST_MESSAGE ? '…' : value))}`
  );
}

function errorFailure(episode: Episode, message: string, worked_around = false): Failure {
  const line = message.replace(/\s+/g, ' ').trim().slice(0, LONGEST_MESSAGE);
  return { source: 'error', message: line, pattern: errorPattern(line, episode.request), worked_around };
}

function usefulSteps(steps: Step[]): Step[] {
  return steps.filter(
    (step) => !isHousekeeping(step) && roleOf(step) !== 'looks' && step.result && !stepFailure(step),
  );
}

/** The first error that the agent got past, with the steps from there to the one that did it. */
function recoveryWithin(
  steps: Step[],
  { recovered, bypassed }: Errors,
): { failed: Step; message: string; steps: Step[] } | null {
  // A failed look at something that is not there is how the agent explores, and no failure mode.
  const first = [...recovered, ...bypassed].find(({ step }) => roleOf(step) !== 'looks');
  if (!first) return null;
  const between = steps.slice(steps.indexOf(first.step) + 1, steps.indexOf(first.by) + 1);
  return {
    failed: first.step,
    message: first.failure.message,
    steps: usefulSteps(between).slice(-MOST_STEPS),
  };
}

function failureOf(episode: Episode, { standing, bypassed }: Errors, evidence: Evidence[]): Failure {
  const beforeItBegan = scriptErrorOf(episode) ?? skippedSkillOf(episode);
  if (beforeItBegan) return errorFailure(episode, beforeItBegan);
  const against = evidence.filter(({ points_to }) => points_to === 'failure');
  const told = against.find(({ code }) => code in SIGNS) ?? against[0];
  const sign = SIGNS[told?.code ?? ''] ?? NO_SIGN;
  // Where the person objected, a failed look or an error that the agent went past is not what they objected to.
  const lesser = sign === CORRECTED ? undefined : (standing[0] ?? bypassed.at(-1));
  const error = standing.find(({ step }) => roleOf(step) !== 'looks') ?? lesser;
  if (error) return errorFailure(episode, error.failure.message);
  return { ...sign, message: told?.detail.replace(/\.$/, '') ?? sign.pattern, worked_around: false };
}

function nearMissOf(episode: Episode, errors: Errors): Failure | null {
  const recovery = recoveryWithin(episode.steps, errors);
  if (!recovery) return null;
  const differently = recovery.steps.some((step) => written(step) !== written(recovery.failed));
  return errorFailure(episode, recovery.message, differently);
}

/** What went wrong, under each outcome that the weights or a verdict may give the episode. */
export function failuresOf(episode: Episode, evidence: Evidence[]): Record<OutcomeKind, Failure | null> {
  const errors = classifyErrors(episode.steps, episode.request);
  return {
    failure: failureOf(episode, errors, evidence),
    success: nearMissOf(episode, errors),
    unknown: null,
  };
}

/** Whether an episode ran anything that another did not. */
export function wentOtherwise(episode: Episode, other: Episode): boolean {
  const tried = new Set(other.steps.map(written));
  return usefulSteps(episode.steps).some((step) => !tried.has(written(step)));
}

/** What worked in an episode: after an error of its own, or after the failure of the turn before it. */
export function recoveryIn(episode: Episode, ownError: boolean): Recovery {
  const within = ownError
    ? recoveryWithin(episode.steps, classifyErrors(episode.steps, episode.request))
    : null;
  const steps = within?.steps ?? usefulSteps(episode.steps).slice(0, MOST_STEPS);
  return {
    episode_id: episode.id,
    failed: within && written(within.failed),
    correction: within ? null : episode.request.slice(0, LONGEST_MESSAGE),
    steps: steps.map(written),
    exact: steps.every((step) => step.exact) && (within ? within.failed.exact : episode.request_exact),
  };
}
