import { z } from 'zod';
import { Reason } from './reason.ts';
import { plural } from './words.ts';

export const OutcomeKind = z.enum(['success', 'failure', 'unknown']);
export type OutcomeKind = z.infer<typeof OutcomeKind>;

export const Evidence = Reason.extend({
  points_to: OutcomeKind,
  /** The step that shows it, where one does. */
  call_id: z.string().nullable(),
});
export type Evidence = z.infer<typeof Evidence>;

export const Outcome = z.object({
  outcome: OutcomeKind,
  /** True for a success that something vouches for; false for one that is unconfirmed. */
  confirmed: z.boolean(),
  /** The chance that the episode was a success, given for `unknown` too. */
  probability: z.number(),
  evidence: z.array(Evidence),
  judged_by: z.enum(['signals', 'model', 'operator']),
});
export type Outcome = z.infer<typeof Outcome>;

/** An outcome in one word, telling the two kinds of success apart. */
export function outcomeWord({
  outcome,
  confirmed,
}: Pick<Outcome, 'outcome' | 'confirmed'>): 'confirmed' | 'clean' | 'failure' | 'unknown' {
  if (outcome !== 'success') return outcome;
  return confirmed ? 'confirmed' : 'clean';
}

type OutcomeWord = ReturnType<typeof outcomeWord>;

const NAMES = {
  confirmed: 'confirmed success',
  clean: 'unconfirmed success',
  failure: 'failure',
  unknown: 'unknown',
};

/** What a verdict did to other episodes, in one sentence. */
export function changesInWords(changed: { from: OutcomeWord; to: OutcomeWord }[]): string {
  const moves = changed.map(({ from, to }) => `from ${NAMES[from]} to ${NAMES[to]}`);
  const kinds = [...new Set(moves)];
  const counted = kinds.map((kind) => `${moves.filter((move) => move === kind).length} ${kind}`);
  return `It changed ${plural(changed.length, 'other episode')}${kinds.length === 1 ? ` ${kinds[0]}` : `: ${counted.join(', ')}`}.`;
}
