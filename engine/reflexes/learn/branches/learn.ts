import { type Branch, SILENT } from '../../../../shared/reflex/branches.ts';
import type { Checks } from '../../../../shared/reflex/checks.ts';
import { commonest, MOST } from '../compiling/counting.ts';
import { type LearnedAnswer, answerFor } from './answers.ts';
import { checksFor } from './describe.ts';
import {
  FEWEST_RUNS,
  formKey,
  isRoutine,
  kindsOf,
  silentShare,
  speaksOnChange,
  STRAY,
  usualGroup,
} from './groups.ts';
import { measuresOf } from './measures.ts';
import type { Learning, Observed } from './observed.ts';
import { occasionTest } from './occasions.ts';
import { numbersIn } from './pieces.ts';
import { isInRanges, type Ranges, rangesOf, widened } from './ranges.ts';
import { spoken, typical, wordedLike } from './replies.ts';
import { extent, gathers, share } from './statistics.ts';
import { type RunRow, shapesOf, tableOf } from './table.ts';
import { trim } from './trimming.ts';

export interface LearnedBranch {
  branch: Branch;
  /** The ids of the runs that it rests on. */
  runs: string[];
}

const MOST_BRANCHES = 8;
const MOST_GROUPS = 30;
const MOST_SHAPES = 200;
/** The share of runs in the other manner from which the review offers that manner too. */
const WHIM = 0.05;

/** Frees the numbers that the answer shows, but not towards a value on which the model answered otherwise. */
function loosen(
  ranges: Ranges,
  { prints, bare }: LearnedAnswer,
  all: RunRow[],
  limits: number[],
  { periodic, held = [] }: Learning,
): void {
  for (const [measure, range] of ranges) {
    if (!measure.column || !prints.includes(measure.column) || held.includes(measure.source)) continue;
    const { min = -Infinity, max = Infinity } = range;
    const seen = extent(all.flatMap((row) => measure.of(row)));
    if (measure.kind === 'age' && bare && !periodic && seen.min >= min && seen.max <= max)
      ranges.delete(measure);
    if (measure.kind !== 'value' || measure.counter) continue;
    ranges.set(
      measure,
      widened({ min, max }, bare, [
        ...limits,
        ...(bare ? [] : measure.column.beside),
        ...(seen.min < min ? [min] : []),
        ...(seen.max > max ? [max] : []),
      ]),
    );
  }
}

interface Found {
  branch: Branch | null;
  rows: RunRow[];
  /** Runs that no later branch may take. */
  news?: RunRow[];
}

/** The branch for a group of runs with like shapes, and the runs that it takes. Null if the model cannot be spared. */
function branchFor(group: RunRow[], all: RunRow[], learning: Learning): Found {
  const limits = numbersIn(learning.prompt ?? '');
  const measures = measuresOf(group, all, learning);
  const { rows: trimmed, telling } = trim(group, measures, limits);
  const quiet = silentShare(trimmed) >= 0.5;
  const basis = (quiet ? trimmed.filter((row) => row.silent) : typical(trimmed)).filter(
    (row) => !row.run.acted,
  );
  const shapes = new Set(shapesOf(basis));
  if (basis.length < FEWEST_RUNS || shapes.size > MOST_SHAPES) return { branch: null, rows: group };

  const ranges = rangesOf(basis, measures, telling, limits);
  let rows = group.filter(
    (row) => isInRanges(row, ranges) && [...row.counts.keys()].every((shape) => shapes.has(shape)),
  );
  const none = { branch: null, rows: rows.length > 0 ? rows : group };
  if (share(rows, ({ run }) => run.acted && !run.probed) > STRAY) return none;
  // Speech that follows the clock, a new id or further digging is no whim.
  const followsOccasion = occasionTest(rows, learning);
  const probed = (row: RunRow): boolean => row.run.probed === true;
  const probing = share(rows, probed);
  if (probing > STRAY && (!quiet || probing >= MOST || followsOccasion(probed))) return none;
  const spoke = (row: RunRow): boolean => !row.silent;
  const reasoned = followsOccasion(spoke) || gathers(rows, spoke, (row) => row.run.lean);
  if (quiet && reasoned) return none;

  const speaking = 1 - silentShare(rows);
  const answer =
    speaking >= WHIM
      ? answerFor(quiet ? rows : spoken(basis), learning, occasionTest(spoken(rows), learning))
      : null;
  if (!answer && (!quiet || speaking > 2 * WHIM)) return none;
  if (answer && !learning.periodic) {
    // A person's few runs prove nothing by statistics, so one reply in other words is enough to end a range.
    const alike = wordedLike(basis, answer.template);
    for (const [measure, range] of rangesOf(alike, measures, telling, limits)) ranges.set(measure, range);
    rows = rows.filter((row) => isInRanges(row, ranges));
    if (rows.length < FEWEST_RUNS) return { branch: null, rows: rows.length > 0 ? rows : none.rows };
  }
  if (answer && !quiet) loosen(ranges, answer, all, limits, learning);
  const when = Object.fromEntries(
    learning.sources.map((source) => [source, checksFor(basis, source, ranges)]),
  );
  const other = quiet ? answer?.template : 1 - speaking >= WHIM ? SILENT : undefined;
  const branch = {
    when,
    answer: answer && !quiet ? answer.template : SILENT,
    ...(other ? { or: other } : {}),
  };
  // A new id that broke the model's silence is news, however often one comes.
  const standing = new Map([...ranges].filter(([{ kind }]) => quiet && kind === 'change'));
  return { branch, rows, news: spoken(group).filter((row) => !isInRanges(row, standing)) };
}

/** The branches that need no model, commonest first. Give the runs oldest first. */
export function learnBranches(runs: Observed[], learning: Learning): LearnedBranch[] {
  const all = tableOf(
    runs.filter((run) => run.reply !== null),
    learning,
  );
  const repeats = learning.periodic && speaksOnChange(all);
  const kinds = repeats
    ? new Map(kindsOf(all).flatMap((kind) => kind.map((row) => [row, kind] as const)))
    : null;
  const taken: { branch: Branch; rows: RunRow[] }[] = [];
  let left = all.filter((row) => !kinds || kinds.get(all[row.index - 1] as RunRow) === kinds.get(row));
  for (let tries = 0; tries < MOST_GROUPS && taken.length < MOST_BRANCHES; tries++) {
    const group = usualGroup(left, learning.periodic && !repeats);
    if (group.length < FEWEST_RUNS) break;
    const { branch, rows, news = [] } = branchFor(group, all, learning);
    const routine = !learning.periodic || isRoutine(rows, all, learning.served ?? 0, taken[0]?.rows);
    if (branch && routine) taken.push({ branch: repeats ? { ...branch, repeats } : branch, rows });
    const done = new Set([...rows, ...news]);
    left = left.filter((row) => !done.has(row));
  }
  return taken.map(({ branch, rows }) => ({ branch, runs: rows.map((row) => row.run.id) }));
}

/** What one source's output looked like in these runs. Null where half of them have lines that no other has. */
export function learnChecks(
  runs: Observed[],
  source: string,
  options: Pick<Learning, 'free' | 'timeZone'> = {},
): Checks | null {
  const learning = { ...options, sources: [source], periodic: false };
  const all = tableOf(runs, learning);
  const readable = kindsOf(all).flat();
  const form = commonest(readable.map(formKey))?.item;
  const alike = readable.filter((row) => formKey(row) === form);
  const recurring = new Set(
    shapesOf(alike).filter(
      (shape) => alike.filter((row) => row.counts.has(shape)).length >= Math.min(2, all.length),
    ),
  );
  const rows = alike.filter((row) => [...row.counts.keys()].every((shape) => recurring.has(shape)));
  if (rows.length === 0 || rows.length < all.length / 2 || recurring.size > MOST_SHAPES) return null;
  return checksFor(rows, source, rangesOf(rows, measuresOf(rows, all, learning), new Set(), []));
}
