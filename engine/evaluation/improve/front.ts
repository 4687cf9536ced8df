import type { EvaluationFigures } from '../../../shared/evaluation.ts';

/** Smaller differences are noise between runs, and win nothing. */
const [TOKEN_MARGIN, TIME_MARGIN, LEAST_MS] = [0.05, 0.3, 5000];

/** For pass rate, tokens and time: 1 where `a` is better, -1 where `b` is. */
function compare(a: EvaluationFigures, b: EvaluationFigures): number[] {
  const lower = (x: number | null, y: number | null, margin: number, least: number): number =>
    x === null || y === null || Math.abs(x - y) <= Math.max(least, margin * Math.max(x, y))
      ? 0
      : Math.sign(y - x);
  return [
    Math.sign((a.pass_rate ?? -1) - (b.pass_rate ?? -1)),
    lower(a.tokens, b.tokens, TOKEN_MARGIN, 0),
    lower(a.duration_ms, b.duration_ms, TIME_MARGIN, LEAST_MS),
  ];
}

function dominates(a: EvaluationFigures, b: EvaluationFigures): boolean {
  const signs = compare(a, b);
  return signs.includes(1) && !signs.includes(-1);
}

/** Those that no other matches on every measure and betters on one; highest pass rate first. */
export function frontOf<Item extends { figures: EvaluationFigures }>(items: Item[]): Item[] {
  return items
    .filter(({ figures }) => !items.some((other) => dominates(other.figures, figures)))
    .sort(
      ({ figures: a }, { figures: b }) =>
        (b.pass_rate ?? -1) - (a.pass_rate ?? -1) || (a.tokens ?? 0) - (b.tokens ?? 0),
    );
}

/** Failing sooner is cheaper too, so a saving counts only in a version that passes something. */
export function beats(a: EvaluationFigures, current: EvaluationFigures): boolean {
  return a.passed > 0 && ((a.pass_rate ?? 0) > (current.pass_rate ?? 0) || dominates(a, current));
}

/** A third of the cases, taken evenly from those that fail and those that pass. The search keeps the first that fails. */
export function keptBack<Item>(cases: Item[], fails: (each: Item) => boolean): Item[] {
  const ordered = [...cases.filter(fails), ...cases.filter((each) => !fails(each))];
  return ordered.filter((_, at) => at % 3 === 1);
}
