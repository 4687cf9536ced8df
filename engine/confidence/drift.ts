import type { Drift } from '../../shared/record.ts';
import { dayOf } from '../../shared/time.ts';
import { dollars, wholeFigure } from '../../shared/words.ts';
import { clearestSplit, levelMoved, type Strength, successFell } from './change-points.ts';
import type { PlacedUse } from './lineage.ts';
import { usualRoutine } from './routine.ts';
import { median } from './statistics.ts';
import { isJudged, isTypical, type RecordedUse, timeOf } from './use.ts';

/** Drift is looked for among this many of the latest uses. */
export const DRIFT_WINDOW = 40;

/** An edit or a model change is blamed for a shift that starts within this many uses. */
const BLAME_REACH = 5;

interface Shift {
  start: PlacedUse;
  says: string;
}

function shiftIn(
  series: PlacedUse[],
  strength: Strength<PlacedUse>,
  say: (before: PlacedUse[], after: PlacedUse[]) => string,
): Shift | null {
  const index = clearestSplit(series, strength);
  const start = index === null ? undefined : series[index];
  return start && index ? { start, says: say(series.slice(0, index), series.slice(index)) } : null;
}

function changeBetween(before: PlacedUse | undefined, after: PlacedUse | undefined): string | null {
  if (!before || !after) return null;
  const changes = [
    before.edition.bytes !== after.edition.bytes && `the edit of ${dayOf(after.edition.since)}`,
    before.use.model &&
      after.use.model &&
      before.use.model !== after.use.model &&
      `the change of model from ${before.use.model} to ${after.use.model}`,
  ];
  return changes.filter(Boolean).join(' and ') || null;
}

function successShift(window: PlacedUse[]): Shift | null {
  const succeeded = (side: PlacedUse[]) => side.map(({ use }) => use.outcome === 'success');
  const record = (side: PlacedUse[]) => `${succeeded(side).filter(Boolean).length} of ${side.length}`;
  return shiftIn(
    window.filter(({ use }) => isJudged(use)),
    // A fall that starts right at a change is no accident of trying every split, so it takes less to believe.
    (before, after) =>
      successFell(succeeded(before), succeeded(after), changeBetween(before.at(-1), after[0]) ? 8 : 20),
    (before, after) => `success fell from ${record(before)} to ${record(after)}`,
  );
}

interface Level {
  name: string;
  of: (use: RecordedUse) => number | null;
  show: (value: number) => string;
}

/** Levels are compared by ratio, so a use that cost nothing is given a price below any real one. */
const FREE = 1e-9;

const LEVELS: Level[] = [
  { name: 'tool calls', of: (use) => use.steps, show: wholeFigure },
  { name: 'tokens', of: (use) => use.tokens, show: wholeFigure },
  {
    name: 'cost',
    of: (use) => (use.cost_usd === 0 && use.tokens ? FREE : use.cost_usd),
    show: (value) => dollars(value === FREE ? 0 : value),
  },
];

function levelShift(window: PlacedUse[], level: Level): Shift | null {
  const known = new Map(window.map((placed) => [placed, level.of(placed.use) ?? 0]));
  const values = (side: PlacedUse[]) => side.map((placed) => known.get(placed) ?? 0);
  return shiftIn(
    window.filter((placed) => known.get(placed)),
    (before, after) => levelMoved(values(before), values(after)),
    (before, after) => {
      const [from, to] = [median(values(before)), median(values(after))];
      return `${level.name} per use ${to > from ? 'rose' : 'fell'} from ${level.show(from)} to ${level.show(to)}`;
    },
  );
}

function stepsShift(window: PlacedUse[], routines: Map<string, string>): Shift | null {
  const usual = (side: PlacedUse[]) =>
    usualRoutine(
      side.map(({ use }) => routines.get(use.episode_id) ?? ''),
      0.8,
    );
  return shiftIn(
    window.filter(({ use }) => routines.get(use.episode_id)),
    (before, after) => {
      const [was, is] = [usual(before), usual(after)];
      return was && is && was.name !== is.name && is.count > 3 ? was.count + is.count : 0;
    },
    (before, after) => `steps changed from “${usual(before)?.name}” to “${usual(after)?.name}”`,
  );
}

function causeOf(window: PlacedUse[], start: PlacedUse): string | null {
  const index = window.indexOf(start);
  const nearby = [...Array.from({ length: BLAME_REACH + 1 }, (_, back) => index - back), index + 1];
  return nearby.map((at) => changeBetween(window[at - 1], window[at])).find(Boolean) ?? null;
}

/**
 * The gravest shift in success, steps or cost, with those that came with it. `routines` has the routine of each recent success.
 * A fall in success is reported only while the skill is `failing`.
 */
export function driftOf(placed: PlacedUse[], routines: Map<string, string>, failing: boolean): Drift | null {
  const window = placed.slice(-DRIFT_WINDOW);
  const usual = window.filter(({ use }) => isTypical(use));
  const shifts = [
    failing ? successShift(window) : null,
    stepsShift(usual, routines),
    ...LEVELS.map((level) => levelShift(usual, level)),
  ].filter((shift) => shift !== null);
  const [first] = shifts;
  if (!first) return null;
  const together = shifts.filter(
    ({ start }) => Math.abs(window.indexOf(start) - window.indexOf(first.start)) <= BLAME_REACH,
  );
  return {
    episode_id: first.start.use.episode_id,
    at: timeOf(first.start.use.at),
    shifts: together.map((shift) => shift.says),
    cause: causeOf(window, first.start),
  };
}
