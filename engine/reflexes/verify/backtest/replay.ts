import type { Backtest, BacktestCase, BacktestFigures } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import type { OutcomeKind } from '../../../../shared/outcome.ts';
import type { Reason } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { newValueReason } from '../../../../shared/reflex/new-values.ts';
import type { NewValue, Slot, SlotValues } from '../../../../shared/reflex/slots.ts';
import { plural } from '../../../../shared/words.ts';
import { isMost, MOST } from '../../learn/compiling/counting.ts';
import { FEWEST_EPISODES } from '../../learn/compiling/example.ts';
import { learnSlot } from '../../learn/compiling/slot-limits.ts';
import { buildMatcher, type Circumstances, type MatchedReflex } from '../../match/matcher.ts';
import { lookupFor } from '../../match/lookups.ts';
import { foldText } from '../../match/tokens.ts';
import { readSlot } from '../../match/values.ts';
import type { Ending } from '../../program/interpreter.ts';
import { planSteps } from '../../program/plan.ts';
import { type Comparison, compareWithEpisode } from './agreement.ts';

export interface Judged {
  episode: Episode;
  outcome: OutcomeKind;
}

interface Read {
  fit: MatchedReflex<{ file: ReflexFile }>;
  comparison: Comparison;
}

export interface Fired extends Judged, Read {
  /** A value that the reflex must know before it runs, and that no earlier episode had taught. */
  novel?: NewValue | undefined;
}

/** The values that the episodes so far have taught, folded, each with its spelling. */
export type Taught = Map<string, string>;

/** A case, with the model calls that the reflex would have saved in it, and whether that is all of them. */
export type CaseWithSavings = BacktestCase & { saved: number; answered?: boolean };

export interface Replayed {
  history: Judged[];
  fired: Fired[];
  declined: CaseWithSavings[];
}

/** How the reflex reads an episode's request, known values or not. Of several readings, the model's own is taken. */
export function readerOf(
  file: ReflexFile,
  circumstances: Circumstances,
  taught?: Taught,
): (episode: Episode) => Read | Reason | undefined {
  const learned = (_slot: string, value: string) => taught?.get(foldText(value));
  const [matcher, { timeZone }] = [buildMatcher([{ file, learned }], circumstances), circumstances];
  return (episode) => {
    const now = new Date(episode.at);
    const match = matcher.match(episode.request, { now });
    const reads = [...new Set([match.fit ?? [], match.unproven].flat())].map((fit) => {
      const plan = planSteps(file, fit.slots, now, { timeZone });
      return plan.ok
        ? { fit, comparison: compareWithEpisode(file, fit.slots, episode, timeZone) }
        : plan.reason;
    });
    const agreed = reads.find((read) => 'fit' in read && read.comparison.agreed);
    return agreed ?? (match.fit ? reads[0] : match.runners_up[0]?.reason);
  };
}

/** Whether a lookup of the model's own found the value, as the reflex's would have had to. */
export function wasLookedUp(lookup: string | undefined, { ending }: Comparison): boolean {
  return ending.played.some(({ step, assumed, accepted }) => step.id === lookup && accepted && !assumed);
}

export function teach(taught: Taught, { fit }: Read): void {
  for (const name of fit.closed) taught.set(foldText(fit.slots[name] ?? ''), fit.slots[name] ?? '');
}

/** What the reflex makes of an episode: it fires, declines a look-alike, or has nothing to do with it. */
export function replayerOf(
  file: ReflexFile,
  circumstances: Circumstances,
  taught: Taught,
): (judged: Judged) => Fired | CaseWithSavings | undefined {
  const read = readerOf(file, circumstances, taught);
  return ({ episode, outcome }) => {
    const declined = ({ detail }: Reason): CaseWithSavings => ({
      ...caseOf(episode, {}),
      verdict: 'declined',
      detail,
      saved: 0,
    });
    const found = read(episode);
    if (!found || !('fit' in found)) return found && declined(found);
    const { fit, comparison } = found;
    const unknown = fit.unknown.filter(({ lookup }) => !wasLookedUp(lookup, comparison));
    // The reflex would have left it to the model, so whatever else the model did is no fault of the reflex's.
    if (unknown.length > 0 && comparison.verdict === 'wrong') return declined(newValueReason(unknown));
    const novel = fit.closed
      .map((slot) => ({ slot, value: fit.slots[slot] ?? '' }))
      .find(
        ({ slot, value }) => !taught.has(foldText(value)) && !wasLookedUp(lookupFor(file, slot), comparison),
      );
    return { episode, outcome, fit, comparison, novel };
  };
}

export function tryOn(file: ReflexFile, history: Judged[], circumstances: Circumstances = {}): Replayed {
  const taught: Taught = new Map();
  const trier = replayerOf(file, circumstances, taught);
  const tried = history.flatMap((judged) => {
    const run = trier(judged);
    if (run && 'fit' in run && isEvidence(run)) teach(taught, run);
    return run ?? [];
  });
  return {
    history,
    fired: tried.filter((each) => 'fit' in each),
    declined: tried.filter((each) => 'verdict' in each),
  };
}

export const isEvidence = ({ comparison, outcome }: Fired): boolean =>
  comparison.agreed && outcome === 'success';

export function caseOf(
  { id, at, request }: Episode,
  slots: SlotValues,
  ending?: Ending,
): Omit<BacktestCase, 'verdict' | 'detail'> {
  const { branch = null, line = null } = ending ?? {};
  return { episode_id: id, at, request: request.slice(0, 300), slots, branch, line };
}

/** Whether the limits that the earlier values would have given let this one through. */
function wasForeseen(slot: Slot, value: string, earlier: Set<string>, now: Date): boolean {
  if (earlier.has(value)) return true;
  if (earlier.size < 2) return false;
  if (slot.type === 'date') return true;
  const then = learnSlot(
    [...earlier]
      .slice(-20)
      .map((each) => ({ typed: each, value: each, money: slot.type === 'number' && slot.decimals === 2 })),
  );
  return 'value' in readSlot(then, value, { now, quoted: then.type === 'path' });
}

/** All that the episodes so far have shown of the reflex. */
interface Known {
  runs: number;
  /** How many of the latest runs, in a row, the model had to fix. */
  fixed: number;
  templates: Set<string>;
  values: Map<string, Set<string>>;
}

function lesson(file: ReflexFile, { fit, episode, novel }: Fired, known: Known): string | null {
  if (known.runs < FEWEST_EPISODES) return 'One of the first runs, from which the steps were learned.';
  if (!known.templates.has(fit.template)) return 'The first use of this phrasing.';
  if (novel) return `The first use of "${novel.value}" as ${novel.slot}, which the model takes.`;
  const unforeseen = Object.entries(fit.slots).find(([name, value]) => {
    const slot = file.slots[name];
    return slot && !wasForeseen(slot, value, known.values.get(name) ?? new Set(), new Date(episode.at));
  });
  return unforeseen ? `Earlier runs would not have allowed "${unforeseen[1]}" as ${unforeseen[0]}.` : null;
}

function verdictOn(
  file: ReflexFile,
  run: Fired,
  known: Known,
  begins: boolean,
): Pick<BacktestCase, 'verdict' | 'detail'> {
  const { comparison, outcome } = run;
  if (comparison.agreed && outcome === 'failure')
    return { verdict: 'failed', detail: 'The model ran the same steps, and the episode failed.' };
  if (comparison.verdict === 'handed_over' || (comparison.verdict === 'failed' && !comparison.recovered))
    return { verdict: comparison.verdict, detail: comparison.detail };
  // A step that has to be fixed every time is no longer how the work is done.
  if (comparison.recovered && known.fixed + 1 < FEWEST_EPISODES)
    return {
      verdict: 'failed',
      detail:
        'The model began with the same steps, and fixed one that failed. The reflex would have stopped there and handed over.',
    };
  if (!comparison.agreed) {
    const verdict = begins && known.runs < FEWEST_EPISODES ? 'earlier' : 'wrong';
    return { verdict, detail: comparison.detail };
  }
  const detail = lesson(file, run, known);
  return detail
    ? { verdict: 'learned', detail }
    : { verdict: 'agreed', detail: 'The same steps and arguments.' };
}

export function backtestFiguresOf(
  cases: Pick<CaseWithSavings, 'verdict' | 'saved' | 'answered'>[],
): BacktestFigures {
  const calls_saved = cases.reduce((sum, { saved }) => sum + saved, 0);
  const count = (verdict: string) => cases.filter((each) => each.verdict === verdict).length;
  const [agreed, wrong] = [count('agreed'), count('wrong')];
  const fired = agreed + wrong;
  const gate = fired === 0 ? 'untested' : isMost(agreed, fired) ? 'passed' : 'failed';
  const record = `It agreed with the model in ${agreed} of the ${plural(fired, 'time')} that it would have fired`;
  const detail = {
    untested: 'It would not have fired yet, so it is untested. It may still go to shadow.',
    passed: `${record}.`,
    failed: `${record} (${Math.floor((100 * agreed) / fired)}%); the gate is ${MOST * 100}%.`,
  }[gate];
  return {
    fired,
    agreed,
    wrong,
    gate,
    reason: { code: `backtest_${gate}`, detail },
    calls_saved,
    answered: cases.filter(({ answered }) => answered).length,
    runs: cases.length - count('declined'),
  };
}

/**
 * Replays history, oldest first. An episode counts for the reflex only if the ones before it had already shown
 * its steps, its phrasing and room for its values. It counts against it from the moment that the pattern began.
 */
export function casesOf(file: ReflexFile, { fired, declined }: Replayed): CaseWithSavings[] {
  const known: Known = { runs: 0, fixed: 0, templates: new Set(), values: new Map() };
  // A file that history never taught (written by hand, or broken by an edit) is held to all of it.
  const begins = fired.filter(isEvidence).length >= FEWEST_EPISODES;
  const cases = fired.map((run): CaseWithSavings => {
    const verdict = verdictOn(file, run, known, begins);
    if (run.comparison.recovered) known.fixed++;
    if (isEvidence(run)) {
      known.fixed = 0;
      known.runs++;
      known.templates.add(run.fit.template);
      for (const [name, value] of Object.entries(run.fit.slots))
        known.values.set(name, (known.values.get(name) ?? new Set()).add(value));
    }
    const saved = verdict.verdict === 'agreed' ? run.comparison.callsSaved : 0;
    return Object.assign(caseOf(run.episode, run.fit.slots, run.comparison.ending), verdict, {
      saved,
      answered: verdict.verdict === 'agreed' && run.comparison.ending.state === 'answered',
    });
  });
  return [...cases, ...declined];
}

/** `marked` are the requests that the operator marked as wrong. A draft gets no credit for the episodes `seen`. */
export function backtestResultOf(
  all: CaseWithSavings[],
  marked: BacktestCase[] = [],
  seen: string[] = [],
): Backtest {
  const detail = 'The model that wrote this reflex was shown this run.';
  const cases = all.map(
    (each): CaseWithSavings =>
      each.verdict === 'agreed' && seen.includes(each.episode_id ?? '')
        ? { ...each, verdict: 'learned', detail, saved: 0, answered: false }
        : each,
  );
  return {
    ...backtestFiguresOf([...cases, ...marked.map(({ verdict }) => ({ verdict, saved: 0 }))]),
    cases: [...cases.map(({ saved: _saved, answered: _answered, ...each }) => each), ...marked].sort((a, b) =>
      a.at.localeCompare(b.at),
    ),
  };
}

export const successesIn = (history: Judged[]): Episode[] =>
  history.flatMap(({ episode, outcome }) => (outcome === 'success' ? [episode] : []));
