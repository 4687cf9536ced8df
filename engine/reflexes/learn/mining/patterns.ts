import type { Episode } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import { readerOf } from '../../verify/backtest/replay.ts';
import { type CompileOptions, compile, type CompiledDraft } from '../compiling/compile.ts';
import { commonest } from '../compiling/counting.ts';
import { FEWEST_EPISODES, type MaskedStep, type Pattern } from '../compiling/example.ts';
import { alignTraces } from '../compiling/spellings.ts';
import { type Trace, traceOf } from '../compiling/trace.ts';
import { wordingKey } from '../../match/template.ts';
import { isBrokenRun } from './broken.ts';
import { patternsIn } from './groups.ts';
import { withoutChanceLikeness } from './likeness.ts';
import { maskTraces } from './masks.ts';

interface Mined {
  drafts: CompiledDraft[];
  refused: { episodes: Episode[]; reason: Reason }[];
}

/** Each later episode leaves an earlier one this much of its weight, so that a changed routine wins in a few runs. */
const FADE = 0.97;

const episodesOf = ({ examples }: Pattern | CompiledDraft) => examples.map(({ trace }) => trace.episode);

/** Whether a stronger draft already answers most of this one's requests, or claims them in the same words. */
function isOvershadowed(
  draft: CompiledDraft,
  stronger: CompiledDraft,
  timeZone: string | undefined,
): boolean {
  if (
    draft.file.when.scope.cwd !== stronger.file.when.scope.cwd &&
    draft.file.when.scope.cwd &&
    stronger.file.when.scope.cwd
  )
    return false;

  const own = new Set(draft.file.when.requests.map(wordingKey));
  const claimed = episodesOf(draft)
    .map(readerOf(stronger.file, { timeZone }))
    .filter(
      (read) => read && 'fit' in read && (read.comparison.agreed || own.has(wordingKey(read.fit.template))),
    );
  return claimed.length * 2 >= draft.examples.length;
}

function draftsFrom(masked: Map<Trace, MaskedStep[]>, options: CompileOptions): Mined {
  const age = new Map([...masked.keys()].reverse().map((trace, i) => [trace, i]));
  const weight = ({ examples }: Pattern) =>
    examples.reduce((sum, { trace }) => sum + FADE ** (age.get(trace) ?? 0), 0);
  const mined: Mined = { drafts: [], refused: [] };
  const patterns = patternsIn(masked).flatMap((pattern) => withoutChanceLikeness(pattern) ?? []);
  for (const pattern of patterns.sort((a, b) => weight(b) - weight(a))) {
    const compiled = compile(pattern, options);
    if ('reason' in compiled) mined.refused.push({ episodes: episodesOf(pattern), reason: compiled.reason });
    else if (!mined.drafts.some((stronger) => isOvershadowed(compiled, stronger, options.timeZone)))
      mined.drafts.push(compiled);
  }
  return mined;
}

/** Without one kind of call in three episodes there is no pattern, and no need to search them for values. */
function sharesSteps(traces: Trace[]): boolean {
  const frames = traces.flatMap(({ moves }) => [...new Set(moves.map(({ frame }) => frame))]);
  return (commonest(frames)?.count ?? 0) >= FEWEST_EPISODES;
}

/** The reflexes that one person's successful episodes give. Episodes come oldest first. */
export function minePatterns(successes: Episode[], options: CompileOptions): Mined {
  const traces = alignTraces(successes.filter((episode) => !isBrokenRun(episode)).map(traceOf));
  if (!sharesSteps(traces)) return { drafts: [], refused: [] };
  return draftsFrom(maskTraces(traces, options.timeZone), { historyOf: () => successes, ...options });
}
