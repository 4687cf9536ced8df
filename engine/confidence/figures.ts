import type { Figures } from '../../shared/record.ts';
import { groupedIncidents, summaryOf } from './modes.ts';
import { commonest, mean } from './statistics.ts';
import { countsOf, type RecordedUse, timeOf } from './use.ts';

const MOST_TOOLS = 10;

function* toolsOf(uses: readonly RecordedUse[]): Iterable<string> {
  for (const use of uses) yield* use.tools;
}

/** `uses` are oldest first. */
export function figuresOf(uses: readonly RecordedUse[]): Figures {
  const when = (use: RecordedUse | undefined) => (use ? timeOf(use.at) : null);
  const failures = uses.filter((use) => use.outcome === 'failure');
  return {
    ...countsOf(uses),
    use_count: uses.length,
    confirmed_count: uses.filter((use) => use.confirmed).length,
    last_used_at: when(uses.at(-1)),
    last_success_at: when(uses.findLast((use) => use.outcome === 'success')),
    last_failure_at: when(failures.at(-1)),
    known_failure_modes: groupedIncidents(failures).map((group) => ({
      summary: summaryOf(group),
      count: group.length,
    })),
    common_tools: commonest(toolsOf(uses)).slice(0, MOST_TOOLS),
    avg_api_calls: mean(uses.map((use) => use.api_calls)),
    avg_tool_calls: mean(uses.map((use) => use.tools.length)),
    avg_tokens: mean(uses.map((use) => use.tokens)),
    avg_cost_usd: mean(uses.map((use) => use.cost_usd)),
    avg_duration_ms: mean(uses.map((use) => use.duration_ms)),
  };
}
