import type { SideBySide, CaseVerdict } from '../../../../shared/candidate.ts';
import type { Episode, Step } from '../../../../shared/episode.ts';
import { branchesOf, MODEL, SILENT } from '../../../../shared/reflex/branches.ts';
import type { Seen } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { callLine } from '../../../../shared/reflex/wording.ts';
import { meansSilence } from '../../../hermes/turn.ts';
import { isHousekeeping, onlyLooks } from '../../../steps/role.ts';
import type { Ending } from '../../program/interpreter.ts';
import { type Differences, differencesOf, isVariantOf, leavesAMark } from './differences.ts';
import { type Retracing, retrace } from './retrace.ts';

type Pairing = SideBySide['pairings'][number];

interface Finding {
  /** `failed`: one of the reflex's steps failed for the model too. */
  verdict: Extract<CaseVerdict, 'agreed' | 'wrong' | 'handed_over' | 'failed'>;
  detail: string;
  /**
   * How they differ: in a step that is known to change something, in another step, or in that one was silent and the
   * other spoke. `options`, for a job, means that the model ran the same programs another way, which shows nothing.
   */
  differs: 'write' | 'step' | 'manner' | 'options' | null;
}

export interface Comparison extends Finding {
  agreed: boolean;
  /** A step failed and the model then fixed it, as it would have when the reflex stopped there and handed over. */
  recovered: boolean;
  /** The model also ran code of its own, which passed for digging. */
  probed: boolean;
  /** How the reflex would have ended: its answer, its branch, the line that it did not accept, and what it saw. */
  ending: Ending;
  actual: ToolCall[];
  pairings: () => Pairing[];
  /** The model calls that the reflex would have replaced. */
  callsSaved: number;
}

const shown = (call: ToolCall): string => `\`${callLine(call).slice(0, 120)}\``;
const callOf = ({ tool, args }: Step): ToolCall => ({ tool, args });

/** The two lists of steps in one, each of the reflex's beside the model's that is, or stands in for, it. */
function pairUp({ moves }: Retracing, { missing, unplanned }: Differences, steps: Step[]): Pairing[] {
  const differs = (at: number): boolean => unplanned.some(({ step }) => step === at);
  const modelAt = (at: number): ToolCall => callOf(steps[at] as Step);
  const alone = (at: number): Pairing => ({
    reflex: null,
    model: modelAt(at),
    status: differs(at) ? 'differs' : 'aside',
  });
  const isPaired = (at: number): boolean => moves.some(({ used }) => used.includes(at));
  const rest = steps.flatMap((step, at) =>
    differs(at) || !(isPaired(at) || isHousekeeping(step)) ? [at] : [],
  );
  const pairings = moves.flatMap((move): Pairing[] => {
    const { call: reflex, used } = move;
    if (used.length === 0) {
      const standsIn = (at: number): boolean => differs(at) || isVariantOf(reflex, [modelAt(at)]);
      const instead = rest.find(standsIn) ?? rest.find((at) => onlyLooks(reflex) && onlyLooks(modelAt(at)));
      if (instead !== undefined) rest.splice(rest.indexOf(instead), 1);
      const model = instead === undefined ? null : modelAt(instead);
      return [{ reflex, model, status: missing.includes(move) ? 'differs' : 'aside' }];
    }
    const before = rest.splice(0, rest.filter((at) => at < Math.min(...used)).length);
    const same = used.map(
      (at, i): Pairing => ({ reflex: i === 0 ? reflex : null, model: modelAt(at), status: 'same' }),
    );
    return [...before.map(alone), ...same];
  });
  return [...pairings, ...rest.map(alone)];
}

function inSteps({ missing, unplanned }: Differences, { kind, steps }: Episode): Finding {
  const detail = [
    ...missing.map(({ call }) => `The reflex runs ${shown(call)}; the model did not.`),
    ...unplanned.map(({ work }) => `The model ran ${shown(work.call)}; the reflex does not.`),
  ].join(' ');
  const lacking = missing.map(({ call }) => call).filter((call) => !isVariantOf(call, steps));
  const added = unplanned
    .map(({ work }) => work.call)
    .filter(
      (call) =>
        !isVariantOf(
          call,
          missing.map((move) => move.call),
        ),
    );
  if (
    kind === 'cron' &&
    added.length + lacking.length === 0 &&
    !missing.some(({ call }) => leavesAMark(call))
  )
    return {
      verdict: 'handed_over',
      differs: 'options',
      detail: `${detail} So this run cannot show what the reflex would have done.`,
    };
  // A model that skipped the job altogether made no choice against the step.
  const skipped = steps.every(isHousekeeping);
  return {
    verdict: 'wrong',
    detail,
    differs: !skipped && [...lacking, ...added].some(leavesAMark) ? 'write' : 'step',
  };
}

/** A job's model is silent or speaks by whim, so either will do where the branch says that both were seen. */
function inManner(file: ReflexFile, { answer, branch }: Ending, { reply }: Episode): Finding | null {
  const taken = branchesOf(file)[branch ?? 0];
  const isSilent = (text: string): boolean => text === SILENT || meansSilence(text);
  const wasSilent = meansSilence(reply ?? '');
  if ((answer === null ? taken?.answer === SILENT : meansSilence(answer)) === wasSilent) return null;
  if (taken?.or !== undefined && taken.or !== MODEL && isSilent(taken.or) === wasSilent) return null;
  const detail = wasSilent
    ? 'The reflex sends a report; the model was silent.'
    : 'The reflex is silent; the model sent a report.';
  return { verdict: 'wrong', differs: 'manner', detail };
}

function findingOf(file: ReflexFile, ending: Ending, differences: Differences, episode: Episode): Finding {
  const { missing, unplanned, failed } = differences;
  if (missing.length + unplanned.length > 0) return inSteps(differences, episode);
  if (failed)
    return {
      verdict: 'failed',
      differs: null,
      detail: `The reflex runs ${shown(failed.call)}, which failed for the model too.`,
    };
  if (ending.branch === null)
    return { verdict: 'handed_over', differs: null, detail: ending.reason?.detail ?? '' };
  const manner =
    episode.kind === 'cron' && ending.state === 'answered' ? inManner(file, ending, episode) : null;
  return manner ?? { verdict: 'agreed', differs: null, detail: 'The same steps and arguments.' };
}

/**
 * Whether the reflex, given these slots, does what the model did. Skill loads, digging and failed attempts are no
 * disagreement, and wording is not compared. For a job, `last` is the `ending.seen` of its previous run.
 */
export function compareWithEpisode(
  file: ReflexFile,
  slots: SlotValues,
  episode: Episode,
  timeZone?: string,
  last: Seen | null = null,
): Comparison {
  const { steps, api_calls } = episode;
  const retracing = retrace(file, slots, episode, timeZone, last);
  const { ending, moves } = retracing;
  const differences = differencesOf(retracing, episode);
  const finding = findingOf(file, ending, differences, episode);
  const rounds = (steps[Math.max(-1, ...moves.flatMap(({ used }) => used))]?.round ?? -1) + 1;
  return {
    ...finding,
    agreed: finding.verdict === 'agreed',
    recovered: finding.verdict === 'failed' && differences.afterwards.length > 0,
    probed: differences.probes.length > 0,
    ending,
    actual: steps.filter((step) => !isHousekeeping(step)).map(callOf),
    pairings: () => pairUp(retracing, differences, steps),
    callsSaved: ending.state === 'answered' ? api_calls : Math.max(0, Math.min(api_calls - 1, rounds)),
  };
}
