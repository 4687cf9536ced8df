import { DAY_MS } from '../../shared/time.ts';

/** What a run that went well shows of its effort. */
export interface Effort {
  at: number;
  /** Whether the model called a tool for the work. Null where it had no need to, or was never asked. */
  worked: boolean | null;
  silent: boolean;
  /** Names the job's prompt at the time. */
  prompt: number | null;
}

const LEAST_HABIT = 5;
const ALWAYS = 0.9;
/** A rest that belongs to the job comes back within a week. One from before so much steady work is forgotten. */
const STEADY = { ms: 8 * DAY_MS, runs: 20 };

/**
 * The runs in which the model did none of the work that it always did. A job that often gets by without a tool, such
 * as one that rests outside office hours, is idle only in a spell twice as long as any before.
 */
export function idleRuns<Run extends Effort>(runs: readonly Run[]): Set<Run> {
  const idle = new Set<Run>();
  let habit = { worked: 0, skipped: 0, longest: 0, prompt: null as Effort['prompt'] };
  let spell: Run[] = [];
  const steady = { since: 0, runs: 0 };
  const endSpell = (): void => {
    const share = habit.worked / (habit.worked + habit.skipped);
    const unheardOf = share >= 0.5 && spell.length > 2 * habit.longest;
    if (habit.worked >= LEAST_HABIT && (share >= ALWAYS || unheardOf)) for (const run of spell) idle.add(run);
    habit.skipped += spell.length;
    habit.longest = Math.max(habit.longest, spell.length);
    spell = [];
    steady.runs = 0;
  };
  for (const run of runs) {
    if (run.worked === null) continue;
    // A new prompt may ask for no more than a message.
    const asksAnew = !run.worked && !run.silent && run.prompt !== habit.prompt;
    if (spell.length > 0 && (run.worked || asksAnew)) endSpell();
    if (asksAnew) habit = { worked: 0, skipped: 0, longest: 0, prompt: run.prompt };
    if (run.worked) {
      habit.worked++;
      habit.prompt = run.prompt;
      if (steady.runs++ === 0) steady.since = run.at;
      if (steady.runs >= STEADY.runs && run.at - steady.since >= STEADY.ms) habit.skipped = habit.longest = 0;
    } else spell.push(run);
  }
  endSpell();
  return idle;
}
