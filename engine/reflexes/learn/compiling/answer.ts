import { isDeepStrictEqual } from 'node:util';
import { type Branch, MODEL, SILENT } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { templatePieces } from '../../../../shared/reflex/template.ts';
import { meansSilence } from '../../../hermes/turn.ts';
import { checkOutput } from '../../program/checks/output.ts';
import { numberOf } from '../../program/checks/values.ts';
import { FEWEST_RUNS } from '../branches/groups.ts';
import { learnBranches } from '../branches/learn.ts';
import type { Observed } from '../branches/observed.ts';
import { numbersIn } from '../branches/pieces.ts';
import { wordsIn } from '../branches/replies.ts';
import { calendarValuesIn } from './calendar-values.ts';
import { hasOutput, type RunHistory, takenTexts, withChecks, writesAfter } from './step-checks.ts';
import { piecesOfSlotsIn } from './passing-values.ts';
import { readBackLine } from './read-back.ts';
import type { LearnedSlots } from './slots.ts';

const wordingOf = (template: string): string =>
  templatePieces(template)
    .map((piece) => ('text' in piece ? piece.text : ' '))
    .join('');

/** Whether the answer has a word of its own that held only for the time of these runs, or for what they asked about. */
function saysWhatMayPass(
  { when, answer }: Branch,
  runs: Observed[],
  { file, timeZone }: RunHistory,
  learned: LearnedSlots,
): boolean {
  const wording = wordingOf(answer);
  const given = wordingOf([...file.when.requests, JSON.stringify(when)].join('\n')).toLowerCase();
  const dated = calendarValuesIn(
    wording,
    runs.map(({ at }) => at),
    timeZone,
  ).map(({ start, end }) => wording.slice(start, end));
  const askedIn = (some: Observed[]): number =>
    new Set(some.map(({ known }) => JSON.stringify(Object.keys(file.slots).map((name) => known[name])))).size;
  const isSlotted = learned.values.length > 1 && Object.keys(file.slots).length > 0;
  const said = runs.map(({ reply, known }) => wordsIn(reply ?? '', known));
  const particular = [...wordsIn(wording)].filter(
    (word) => isSlotted && askedIn(runs.filter((_, i) => said[i]?.has(word))) < 2,
  );
  return [...dated, ...particular, ...piecesOfSlotsIn(wording, learned)].some(
    (text) => !given.includes(text.toLowerCase()),
  );
}

function branchesOf(history: RunHistory, sources: string[], learned: LearnedSlots): Branch[] {
  const { file, runs, counterexamples, timeZone } = history;
  const prompt = file.when.requests.map(wordingOf).join('\n');
  // A number in the request may be a limit, past which the model would have done something else.
  const hasLimit = numbersIn(prompt).length > 0;
  const held = file.steps
    .filter((_, index) => hasLimit || writesAfter(history, index).length > 0)
    .map(({ id }) => id);
  // One run is all that a reflex made by hand has. Nothing varies in it, so its output is the shape.
  const own = runs.length === 1 ? Array.from({ length: FEWEST_RUNS }, () => runs[0] as Observed) : runs;
  const all = [...own, ...counterexamples.map(({ run }) => run).filter(({ acted }) => acted)].sort(
    (a, b) => a.at.getTime() - b.at.getTime(),
  );
  return learnBranches(all, { sources, prompt, periodic: false, free: takenTexts(history), held, timeZone })
    .filter(
      ({ branch, runs: ids }) =>
        !saysWhatMayPass(
          branch,
          runs.filter(({ id }) => ids.includes(id)),
          history,
          learned,
        ),
    )
    .map(({ branch }) =>
      file.when.scope.cron_job && meansSilence(branch.answer) ? { ...branch, answer: SILENT } : branch,
    );
}

/** So many new highs or lows in a row are no chance. */
const DRIFT_RUNS = 5;

/** Whether a number keeps moving one way, as a balance does, so that the next run will be outside its range. */
function drifts({ when }: Branch, runs: Observed[]): boolean {
  const recent = runs.slice(-DRIFT_RUNS - 1);
  return Object.entries(when).some(([id, checks]) => {
    const found = recent.map(
      ({ sources, known }) =>
        checkOutput(checks, { text: sources[id]?.output ?? '', exit: null, whole: true }, { values: known })
          .found,
    );
    return Object.entries(checks.values ?? {}).some(([name, check]) => {
      if (check.type !== 'number' || recent.length <= DRIFT_RUNS) return false;
      const numbers = found.map((each) => numberOf(each.get(name)?.[0] ?? 'NaN', check.decimal_comma));
      const moves = new Set(numbers.slice(1).map((number, i) => Math.sign(number - (numbers[i] ?? NaN))));
      return moves.size === 1 && numbers.at(-1) === (moves.has(1) ? check.max : check.min) && !moves.has(0);
    });
  });
}

/**
 * The reflex with an answer for each kind of output on which the model's replies can be put as a template. On any
 * other, the model answers, once the steps that their own checks allow have run.
 */
export function withAnswers(history: RunHistory, held: ReflexStep[], learned: LearnedSlots): ReflexFile {
  const line = readBackLine(history);
  const readBack = line === null ? undefined : held.at(-1);
  const steps = held.map((step) =>
    step === readBack && line ? withChecks(step, { ...step.expect, contains: [line] }) : step,
  );
  const sources = held.filter((step) => hasOutput(step) && step !== readBack).map(({ id }) => id);
  const expected = new Map(steps.map(({ id, expect }) => [id, expect]));
  const branches = branchesOf(history, sources, learned).map((branch) => ({
    ...branch,
    when: Object.fromEntries(
      Object.entries(branch.when).filter(([id, checks]) => !isDeepStrictEqual(checks, expected.get(id))),
    ),
  }));
  const file = { ...history.file, steps };
  const [first, second] = branches;
  if (!first) return { ...file, steps: held };
  const last = steps.at(readBack ? -2 : -1);
  const checksEarly = branches.some(({ when }) => Object.keys(when).some((id) => id !== last?.id));
  if (checksEarly || drifts(first, history.runs))
    return { ...file, branches: [...branches, { when: {}, answer: MODEL }] };
  if (second) return { ...file, branches };
  return { ...file, steps: steps.map((step) => withChecks(step, first.when[step.id])), answer: first.answer };
}
