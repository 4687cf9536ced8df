import type { Backtest, BacktestCase, BacktestFigures } from '../../../shared/candidate.ts';
import type { Episode } from '../../../shared/episode.ts';
import type { OutcomeKind } from '../../../shared/outcome.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Slot, SlotValues } from '../../../shared/reflex/slots.ts';
import { isMost, MOST } from '../compiling/counting.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { learnSlot } from '../compiling/slot-limits.ts';
import { buildMatcher, type Fit } from '../matching/matcher.ts';
import { readSlot } from '../matching/values.ts';
import { planSteps } from '../stepping/render.ts';
import { type Comparison, compareWithEpisode } from './agreement.ts';

export interface Judged {
  episode: Episode;
  outcome: OutcomeKind;
}

export interface Fired extends Judged {
  fit: Fit<unknown>;
  comparison: Comparison;
}

/** What the reflex makes of each episode: it fires, declines a look-alike, or has nothing to do with it. */
export function tryOn(
  file: ReflexFile,
  history: Judged[],
  timeZone?: string,
): { fired: Fired[]; declined: BacktestCase[] } {
  const matcher = buildMatcher([{ file }]);
  const [fired, declined]: [Fired[], BacktestCase[]] = [[], []];
  for (const judged of history) {
    const { episode } = judged;
    const now = new Date(episode.at);
    const { fit, runners_up } = matcher.match(episode.request, { now });
    const plan = fit && planSteps(file, fit.slots, now, { timeZone });
    const refusal = plan && !plan.ok ? plan.reason : runners_up[0]?.reason;
    if (fit && plan?.ok)
      fired.push({ ...judged, fit, comparison: compareWithEpisode(file, fit.slots, episode, timeZone) });
    else if (refusal) declined.push({ ...caseOf(episode, {}), verdict: 'declined', detail: refusal.detail });
  }
  return { fired, declined };
}

export const isEvidence = ({ comparison, outcome }: Fired): boolean =>
  comparison.agreed && outcome === 'success';

function caseOf({ id, at, request }: Episode, slots: SlotValues) {
  return { episode_id: id, at, request: request.slice(0, 300), slots };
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
  if (slot.type === 'choice' && then.type !== 'choice') return false;
  return 'value' in readSlot(then, value, { now, quoted: then.type === 'path' });
}

/** All that the episodes so far have shown of the reflex. */
interface Known {
  runs: number;
  templates: Set<string>;
  values: Map<string, Set<string>>;
}

function lesson(file: ReflexFile, { fit, episode }: Fired, known: Known): string | null {
  if (known.runs < FEWEST_EPISODES) return 'One of the first runs, from which the steps were learned.';
  if (!known.templates.has(fit.template)) return 'The first use of this phrasing.';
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
  if (comparison.failedAlike || (comparison.agreed && outcome === 'failure'))
    return {
      verdict: 'failed',
      detail: comparison.differences[0] ?? 'The model ran the same steps, and the episode failed.',
    };
  if (!comparison.agreed) {
    const verdict = begins && known.runs < FEWEST_EPISODES ? 'earlier' : 'wrong';
    return { verdict, detail: comparison.differences.join(' ') };
  }
  const detail = lesson(file, run, known);
  return detail
    ? { verdict: 'learned', detail }
    : { verdict: 'agreed', detail: 'The same steps and arguments.' };
}

export function figuresOf(cases: BacktestCase[], calls_saved: number): BacktestFigures {
  const count = (verdict: string) => cases.filter((each) => each.verdict === verdict).length;
  const [agreed, wrong] = [count('agreed'), count('wrong')];
  const fired = agreed + wrong;
  const gate = fired === 0 ? 'untested' : isMost(agreed, fired) ? 'passed' : 'failed';
  const record = `It agreed with the model in ${agreed} of the ${fired} times that it would have fired`;
  const detail = {
    untested: 'It would not have fired yet, so it is untested. It may still go to shadow.',
    passed: `${record}.`,
    failed: `${record} (${Math.floor((100 * agreed) / fired)}%); the gate is ${MOST * 100}%.`,
  }[gate];
  return { fired, agreed, wrong, gate, reason: { code: `backtest_${gate}`, detail }, calls_saved };
}

/**
 * Replays history, oldest first. An episode counts for the reflex only if the ones before it had already shown
 * its steps, its phrasing and room for its values. It counts against it from the moment that the pattern began.
 */
export function replay(file: ReflexFile, fired: Fired[], others: BacktestCase[] = []): Backtest {
  const known: Known = { runs: 0, templates: new Set(), values: new Map() };
  // A file that history never taught (written by hand, or broken by an edit) is held to all of it.
  const begins = fired.filter(isEvidence).length >= FEWEST_EPISODES;
  let saved = 0;
  const cases = fired.map((run): BacktestCase => {
    const verdict = verdictOn(file, run, known, begins);
    if (verdict.verdict === 'agreed') saved += run.comparison.callsSaved;
    if (isEvidence(run)) {
      known.runs++;
      known.templates.add(run.fit.template);
      for (const [name, value] of Object.entries(run.fit.slots))
        known.values.set(name, (known.values.get(name) ?? new Set()).add(value));
    }
    return { ...caseOf(run.episode, run.fit.slots), ...verdict };
  });
  const all = [...cases, ...others].sort((a, b) => a.at.localeCompare(b.at));
  return { ...figuresOf(all, saved), cases: all };
}
