import { statSync } from 'node:fs';
import { DAY_MS, HOUR_MS } from '../../../shared/time.ts';
import { clocksOf } from '../../hermes/cron.ts';
import { markOf } from '../../hermes/database.ts';
import {
  dumpNames,
  dumpsFolder,
  errorLogs,
  linesFrom,
  type ModelError,
  parseErrorLog,
  readDump,
} from '../../hermes/error-log.ts';
import type { Desk } from '../../store/desk.ts';
import type { Pass, PassResult } from '../../store/pass.ts';
import { heldEntries, keptError, markPruned, saveEntry } from './entries.ts';
import type { Source } from './read-file.ts';

/** How long after a request Hermes may still be trying. */
const TRYING_MS = HOUR_MS;

function saveError({ store }: Desk, { session_id, at, error }: ModelError): void {
  if (Number.isNaN(at)) return;
  store
    .sql(
      `INSERT OR IGNORE INTO model_errors (session_id, at, error) SELECT @session_id, @at, @error
       WHERE NOT EXISTS (SELECT 1 FROM forgotten_episodes WHERE session_id = @session_id AND position >= 0)`,
    )
    .run({ session_id, at, error: keptError(error) });
}

/** An error may be written before its session is. One that has no episode by then never will, and nothing would forget it. */
function dropStrayErrors({ store }: Desk, before: number): void {
  store
    .sql(
      'DELETE FROM model_errors AS m WHERE at < ? AND NOT EXISTS (SELECT 1 FROM episode_rows WHERE session_id = m.session_id)',
    )
    .run(before);
}

/** Each log is known by its inode, which it keeps when Hermes renames it to a backup. */
function logsSource(desk: Desk): Source {
  const files = errorLogs(desk.home.path);
  const present = () =>
    files.flatMap((file) => {
      const stat = statSync(file, { bigint: true, throwIfNoEntry: false });
      return stat ? { file, id: `${stat.ino}:${stat.birthtimeMs}`, size: stat.size } : [];
    });
  const offsets = desk.store.sql<string>("SELECT value FROM reading WHERE name = 'error_logs'");
  const read = (): PassResult => {
    const before = JSON.parse(offsets.pluck().get() ?? '{}') as Partial<Record<string, number>>;
    const clock = clocksOf(desk.home.path).logs;
    const after = present().map(({ file, id }) => {
      const { text, next } = linesFrom(file, before[id] ?? 0);
      const { errors, entries } = parseErrorLog(text, clock);
      for (const error of errors) saveError(desk, error);
      for (const entry of entries) saveEntry(desk, entry);
      return [id, next];
    });
    dropStrayErrors(desk, desk.now().getTime() - DAY_MS);
    // A line is never read again, so it need not wait for the log to go before it ages.
    markPruned(desk, heldEntries(desk, 'log'));
    desk.store
      .sql("INSERT OR REPLACE INTO reading VALUES ('error_logs', ?)")
      .run(JSON.stringify(Object.fromEntries(after)));
    return {};
  };
  const stamp = (): string =>
    present()
      .map(({ id, size }) => `${id}:${size}`)
      .join(' ');
  return { name: 'logs', file: files.at(-1) ?? '', stamp, read };
}

function dumpsSource(desk: Desk, pass: Pass): Source {
  const { store, home } = desk;
  const read = (): PassResult => {
    const known = new Set(store.sql<string>('SELECT name FROM read_dumps').pluck().all());
    const fresh = dumpNames(home.path).filter((name) => !known.delete(name));
    for (const name of known) store.sql('DELETE FROM read_dumps WHERE name = ?').run(name);
    const clock = clocksOf(home.path).logs;
    for (const [index, name] of fresh.entries()) {
      if (index > 0 && pass.shouldYield()) return { more: true };
      const error = readDump(home.path, name, clock);
      if (error) saveError(desk, error);
      store.sql('INSERT INTO read_dumps VALUES (?)').run(name);
    }
    dropStrayErrors(desk, desk.now().getTime() - DAY_MS);
    return {};
  };
  const file = dumpsFolder(home.path);
  return { name: 'dumps', file, stamp: () => markOf(file), read };
}

export const errorSources = (desk: Desk, pass: Pass): Source[] => [logsSource(desk), dumpsSource(desk, pass)];

/**
 * Why a session's call to the model failed, masked; null if Hermes does not say. A chat has many turns, so give the
 * time of the request, in milliseconds.
 */
export function modelErrorOf({ store }: Desk, session: string, asked?: number): string | null {
  const [from, to] = asked === undefined ? [-Infinity, Infinity] : [asked - 1000, asked + TRYING_MS];
  const first = store.sql<string>(
    'SELECT error FROM model_errors WHERE session_id = ? AND at BETWEEN ? AND ? ORDER BY at LIMIT 1',
  );
  return first.pluck().get(session, from, to) ?? null;
}
