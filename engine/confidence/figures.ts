import type { UseFigures, RecordKey } from '../../shared/record.ts';
import type { Desk } from '../store/desk.ts';
import { groupedFailures } from './modes.ts';
import { countsByName, meanOf } from './statistics.ts';
import { type RecordedUse, timeOf } from './use.ts';
import { usesSince } from './uses.ts';

const MOST_TOOLS = 10;

export const NO_FIGURES = figuresOf([]);

function commonTools(lists: string[]): UseFigures['common_tools'] {
  const counts = new Map<string, number>();
  // Most uses call the same tools, so each distinct list is unpacked once.
  for (const { name: list, count } of countsByName(lists))
    for (const tool of JSON.parse(list) as string[]) counts.set(tool, (counts.get(tool) ?? 0) + count);
  return [...counts]
    .sort(([a, times], [b, others]) => others - times || (a < b ? -1 : 1))
    .slice(0, MOST_TOOLS)
    .map(([name, count]) => ({ name, count }));
}

function knownModes(failures: RecordedUse[]): UseFigures['known_failure_modes'] {
  return groupedFailures(failures).map((alike) => ({
    summary: alike.at(-1)?.failure.message ?? '',
    count: alike.length,
  }));
}

const FIRST = 'SELECT min(at) FROM uses WHERE kind = ? AND name = ?';
const FIRST_USES = `SELECT (${FIRST} AND at >= ?), (${FIRST})`;

const windowed = new WeakMap<UseFigures, { first: number; figures: UseFigures }>();

/** The part of a record's stored figures that is from a time on. It is added up again only if they, or its first use, differ. */
export function figuresSince(desk: Desk, key: RecordKey, whole: UseFigures, since: number): UseFigures {
  if (since === 0 || whole.use_count === 0) return whole;
  if (Date.parse(whole.last_used_at ?? '') < since) return NO_FIGURES;
  const [first, ever] =
    desk.store
      .sql<[number | null, number | null]>(FIRST_USES)
      .raw()
      .get(key.kind, key.name, since, key.kind, key.name) ?? [];
  if (first == null) return NO_FIGURES;
  const known = windowed.get(whole);
  if (known?.first === first) return known.figures;
  const figures = first === ever ? whole : figuresOf(usesSince(desk, key, since));
  windowed.set(whole, { first, figures });
  return figures;
}

/** What these uses, oldest first, add up to. */
export function figuresOf(uses: readonly RecordedUse[]): UseFigures {
  const successes = uses.filter(({ outcome }) => outcome === 'success');
  const failures = uses.filter(({ outcome }) => outcome === 'failure');
  const timeOfLast = (some: readonly RecordedUse[]) => {
    const last = some.at(-1);
    return last ? timeOf(last.at) : null;
  };
  return {
    use_count: uses.length,
    success_count: successes.length,
    confirmed_count: successes.filter(({ confirmed }) => confirmed).length,
    failure_count: failures.length,
    unknown_count: uses.length - successes.length - failures.length,
    last_used_at: timeOfLast(uses),
    last_success_at: timeOfLast(successes),
    last_failure_at: timeOfLast(failures),
    known_failure_modes: knownModes(failures),
    common_tools: commonTools(uses.map(({ tools }) => tools)),
    avg_api_calls: meanOf(uses, (use) => use.api_calls),
    avg_tool_calls: meanOf(uses, (use) => use.tool_calls),
    avg_tokens: meanOf(uses, (use) => use.tokens),
    avg_cost_usd: meanOf(uses, (use) => use.cost_usd),
    avg_duration_ms: meanOf(uses, (use) => use.duration_ms),
  };
}
