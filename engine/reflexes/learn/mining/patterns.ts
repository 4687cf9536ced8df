import type { Episode } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { casesOf, figuresOf, tryOn } from '../../verify/backtest/replay.ts';
import { type CompileOptions, compile, type Draft } from '../compiling/compile.ts';
import { commonest } from '../compiling/counting.ts';
import { FEWEST_EPISODES, type MaskedMove, type Pattern } from '../compiling/example.ts';
import { type Trace, traceOf } from '../compiling/trace.ts';
import { wordingKey } from '../../match/template.ts';
import { looseWordingIn } from './wording.ts';
import { isBrokenRun } from './broken.ts';
import { patternsIn } from './groups.ts';
import { maskTraces } from './masks.ts';

export interface Mined {
  drafts: Draft[];
  refused: { episodes: Episode[]; reason: Reason }[];
}

/** Each later episode leaves an earlier one this much of its weight, so that a changed routine wins in a few runs. */
const FADE = { cron: 0.75, turn: 0.97 };

/** A job's steps are learned from its last runs; older ones only test them. */
const RECENT_RUNS = 30;

const episodesOf = ({ examples }: Pattern | Draft) => examples.map(({ trace }) => trace.episode);
const asSuccesses = (episodes: Episode[]) =>
  episodes.map((episode) => ({ episode, outcome: 'success' as const }));

/** Whether a stronger draft already answers most of this one's requests, or claims them in the same words. */
function isOvershadowed(draft: Draft, stronger: Draft, timeZone: string | undefined): boolean {
  if (
    draft.file.when.scope.cwd !== stronger.file.when.scope.cwd &&
    draft.file.when.scope.cwd &&
    stronger.file.when.scope.cwd
  )
    return false;

  const own = new Set(draft.file.when.requests.map(wordingKey));
  const { fired } = tryOn(stronger.file, asSuccesses(episodesOf(draft)), { timeZone });
  const claimed = fired.filter(
    ({ comparison, fit }) => comparison.agreed || own.has(wordingKey(fit.template)),
  );
  return claimed.length * 2 >= draft.examples.length;
}

function draftsFrom(masked: Map<Trace, MaskedMove[]>, options: CompileOptions, mostActs?: number): Mined {
  const age = new Map([...masked.keys()].reverse().map((trace, i) => [trace, i]));
  const weight = ({ examples }: Pattern) =>
    examples.reduce(
      (sum, { trace }) =>
        sum + FADE[trace.episode.kind === 'cron' ? 'cron' : 'turn'] ** (age.get(trace) ?? 0),
      0,
    );
  const isLoose = looseWordingIn(masked);
  const mined: Mined = { drafts: [], refused: [] };
  for (const pattern of patternsIn(masked, mostActs).sort((a, b) => weight(b) - weight(a))) {
    const compiled = compile(pattern, {
      ...options,
      looselyWorded: options.looselyWorded || isLoose(pattern),
    });
    if ('reason' in compiled) mined.refused.push({ episodes: episodesOf(pattern), reason: compiled.reason });
    else if (!mined.drafts.some((stronger) => isOvershadowed(compiled, stronger, options.timeZone)))
      mined.drafts.push(compiled);
  }
  return mined;
}

/** A job has one reflex. Where its runs part ways, that is the longest beginning that they share. */
function jobDraft(masked: Map<Trace, MaskedMove[]>, options: CompileOptions): Mined {
  const history = asSuccesses([...masked.keys()].map(({ episode }) => episode));
  const holds = (file: ReflexFile, tried = tryOn(file, history, options)) => {
    const cases = casesOf(file, { ...tried, declined: [] });
    const { gate } = figuresOf(cases);
    return (
      gate === 'passed' ||
      (gate === 'untested' && cases.slice(-FEWEST_EPISODES).every(({ verdict }) => verdict === 'learned'))
    );
  };
  const whole = draftsFrom(masked, options);
  const [best] = whole.drafts;
  const tried = best && tryOn(best.file, history, options);
  if (best && tried && holds(best.file, tried)) {
    // If any run went on to do more (an alert, a repair), a fixed answer would pass over that day.
    const always = tried.fired.every(({ comparison }) => comparison.agreed);
    return { drafts: [always ? best : { ...best, file: { ...best.file, answer: 'model' } }], refused: [] };
  }
  if (!best && whole.refused.length > 0) return whole;
  const acts = Math.max(
    ...[...masked.values()].map((moves) => moves.filter(({ role }) => role === 'act').length),
  );
  for (let most = Math.min(acts, 6); most >= 0; most--) {
    const [shorter] = draftsFrom(masked, options, most).drafts;
    if (shorter && holds(shorter.file)) return { drafts: [shorter], refused: [] };
  }
  return best ? { drafts: [best], refused: [] } : whole;
}

/** Without one kind of call in three episodes there is no pattern, and no need to search them for values. */
function sharesSteps(traces: Trace[]): boolean {
  const frames = traces.flatMap(({ moves }) => [...new Set(moves.map(({ frame }) => frame))]);
  return (commonest(frames)?.count ?? 0) >= FEWEST_EPISODES;
}

/** The reflexes that one person's successful episodes, or one job's, give. Episodes come oldest first. */
export function minePatterns(successes: Episode[], options: CompileOptions): Mined {
  const episodes = successes.filter((episode) => !isBrokenRun(episode) && episode.inputs.length === 0);
  if (episodes.length < FEWEST_EPISODES) return { drafts: [], refused: [] };
  const recent = episodes[0]?.kind === 'cron' ? episodes.slice(-RECENT_RUNS) : episodes;
  const traces = recent.map(traceOf);
  if (!sharesSteps(traces)) return { drafts: [], refused: [] };
  const masked = maskTraces(traces, options.timeZone);
  if (episodes[0]?.kind === 'cron') return jobDraft(masked, options);
  return draftsFrom(masked, options);
}
