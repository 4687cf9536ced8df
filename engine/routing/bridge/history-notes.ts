import type { TurnEnded } from '../../../shared/bridge.ts';
import type { RecordedDecision } from '../../../shared/decision.ts';
import { notePreloads, noteTurnTokens } from '../../episodes/plugin-notes.ts';
import { sqliteCode } from '../../sqlite.ts';
import type { Desk } from '../../store/desk.ts';

/** What state.db lacks. It goes in the file that indexing writes, so it waits here whenever that file is busy. */
export class HistoryNotes {
  readonly #desk: Desk;
  readonly #waiting: (() => void)[] = [];

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  add(
    { session_id, run }: RecordedDecision,
    { preloads, tokens, model_calls, duration_ms }: TurnEnded,
  ): void {
    const desk = this.#desk;
    if (preloads.length > 0) this.#waiting.push(() => notePreloads(desk, session_id, preloads));
    // Where a provider reports no usage, a share of the session's total is the better guess.
    if (tokens > 0 || (run && model_calls === 0)) {
      const at = new Date(desk.now().getTime() - Math.min(duration_ms / 2, 60_000)).toISOString();
      this.#waiting.push(() => noteTurnTokens(desk, session_id, { at, tokens }));
    }
    this.#writeUnlessBusy();
  }

  write(): void {
    for (; this.#waiting[0]; this.#waiting.shift()) this.#waiting[0]();
  }

  #writeUnlessBusy(): void {
    const { db } = this.#desk.store;
    const usual = Number(db.pragma('busy_timeout', { simple: true }));
    db.pragma('busy_timeout = 0');
    try {
      this.write();
    } catch (error) {
      if (!sqliteCode(error).startsWith('SQLITE_BUSY')) throw error;
    } finally {
      db.pragma(`busy_timeout = ${usual}`);
    }
  }
}
