import type { Time } from '../../shared/time.ts';
import type { Desk } from '../store/desk.ts';
import { queueSessions } from './queue.ts';

export interface TurnTokens {
  /** Any moment between the turn's request and the next one's; the end of the turn will do. */
  at: Time;
  tokens: number;
}

/** What the plugin saw of a session that `state.db` does not record. */
export interface PluginNotes {
  preloads: string[];
  tokens: TurnTokens[];
}

function note(desk: Desk, sessionId: string, write: () => number): void {
  desk.store.transaction('history', () => {
    if (write() > 0) queueSessions(desk, [{ session_id: sessionId, last_at: desk.now().getTime() / 1000 }]);
  });
}

/** Skills given with `hermes --skills` leave no mark in a transcript. */
export function notePreloads(desk: Desk, sessionId: string, skills: string[]): void {
  const insert = desk.store.sql('INSERT OR IGNORE INTO session_preloads VALUES (?, ?)');
  note(desk, sessionId, () => skills.filter((skill) => insert.run(sessionId, skill).changes > 0).length);
}

/** Several notes within one turn add up. */
export function noteTurnTokens(desk: Desk, sessionId: string, { at, tokens }: TurnTokens): void {
  const insert = desk.store.sql(
    'INSERT INTO turn_tokens VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens',
  );
  note(desk, sessionId, () => insert.run(sessionId, at, Math.round(tokens)).changes);
}

export function pluginNotes({ store }: Desk, sessionId: string): PluginNotes {
  return {
    preloads: store
      .sql<string>('SELECT skill FROM session_preloads WHERE session_id = ?')
      .pluck()
      .all(sessionId),
    tokens: store.sql<TurnTokens>('SELECT at, tokens FROM turn_tokens WHERE session_id = ?').all(sessionId),
  };
}
