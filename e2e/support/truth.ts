import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What a recorded home's scenario says of one turn; e2e/recorder/README.md describes the fields. */
export interface TruthTurn {
  session_id: string | null;
  user_message_id: number | null;
  source: string;
  instruction: string;
  skills: { name: string; via: string }[];
  outcome: string;
  undone: boolean;
  retry: boolean;
  probe: boolean;
  calls: { id: string; tool: string; fails: boolean }[];
}

/** The turns that Hermes kept rows for. */
export function recordedTurns(home: string): TruthTurn[] {
  const { turns } = JSON.parse(readFileSync(join(home, 'truth.json'), 'utf8')) as { turns: TruthTurn[] };
  return turns.filter((turn) => turn.user_message_id !== null);
}
