import type { ConversationTurn } from './contract/episodes.ts';
import { plural } from './words.ts';

/** Turns in a row that are all inside an outage, or all outside one. */
export interface TurnSpan {
  outage: boolean;
  turns: ConversationTurn[];
}

export function stretchesOf(turns: ConversationTurn[]): TurnSpan[] {
  const stretches: TurnSpan[] = [];
  for (const turn of turns) {
    const last = stretches.at(-1);
    if (last?.outage === turn.outage) last.turns.push(turn);
    else stretches.push({ outage: turn.outage, turns: [turn] });
  }
  return stretches;
}

export function outageInWords({ turns }: TurnSpan): string {
  return `Outage: the model did not answer ${turns.length === 1 ? 'this request' : `these ${plural(turns.length, 'request')}`}`;
}

export const NO_REPLY = {
  replied: 'No reply',
  no_reply: 'No reply',
  interrupted: 'Interrupted',
  running: 'Still working',
};

/** "3 steps, 1 failed"; empty for a turn with none. */
export function stepsInWords({ steps, failed_steps }: ConversationTurn): string {
  return steps === 0 ? '' : plural(steps, 'step') + (failed_steps > 0 ? `, ${failed_steps} failed` : '');
}
