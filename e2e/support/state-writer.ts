import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Database, type Statement } from '../../engine/sqlite.ts';
import { E2E, NOW } from './homes.ts';

export type Row = Record<string, string | number | Buffer | null>;

export const user = (content: string, rest: Row = {}): Row => ({ role: 'user', content, ...rest });
export const reply = (content: string, rest: Row = {}): Row => ({
  role: 'assistant',
  content,
  finish_reason: 'stop',
  ...rest,
});

/** A call and its result. A string is stored as it is, anything else as JSON. */
export function tool(
  name: string,
  args: object,
  result: unknown,
  id = `call_${randomBytes(12).toString('hex')}`,
): Row[] {
  const call = { id, call_id: id, type: 'function', function: { name, arguments: JSON.stringify(args) } };
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return [
    { role: 'assistant', content: '', tool_calls: JSON.stringify([call]), finish_reason: 'tool_calls' },
    { role: 'tool', content, tool_call_id: id, tool_name: name },
  ];
}

export function ran(command: string, output = 'ok', id?: string): Row[] {
  return tool('terminal', { command }, { output, exit_code: 0, error: null }, id);
}

function schemaOf(recorded: string): string[] {
  const path = pathToFileURL(join(E2E, 'homes', recorded, 'state.db')).href;
  const db = new Database(`${path}?immutable=1`, { readonly: true });
  const statements = db
    .prepare<[], string>(
      `SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite%'
       AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY type IN ('index', 'trigger'), rowid`,
    )
    .pluck()
    .all();
  const version = db.prepare<[], number>('SELECT version FROM schema_version').pluck().get();
  db.close();
  return [...statements, `INSERT INTO schema_version VALUES (${version})`];
}

/** Writes rows as Hermes would, for shapes and sizes that no recorded home has. */
export class StateWriter {
  readonly db: Database;
  /** Seconds since the epoch; each row moves it on. */
  clock = NOW.getTime() / 1000 - 86_400;
  readonly #inserts = new Map<string, Statement<unknown>>();

  /** Opens the home's `state.db`, creating it with a recorded home's schema if need be. */
  constructor(home: string, recorded = 'v0.19.0') {
    this.db = new Database(join(home, 'state.db'), { timeout: 0 });
    if (this.db.prepare('SELECT 1 FROM sqlite_schema').get()) return;
    this.db.pragma('journal_mode = WAL');
    this.db.exec(`BEGIN; ${schemaOf(recorded).join(';\n')}; COMMIT`);
  }

  insert(table: string, row: Row): void {
    const names = Object.keys(row);
    const sql = `INSERT INTO ${table} (${names.join()}) VALUES (${names.map(() => '?').join()})`;
    const statement = this.#inserts.get(sql) ?? this.db.prepare(sql);
    this.#inserts.set(sql, statement);
    statement.run(Object.values(row));
  }

  session(id: string, rows: Row[], fields: Row = {}): void {
    this.insert('sessions', { id, source: 'cli', model: 'mock-model', started_at: this.clock, ...fields });
    this.append(id, rows);
  }

  /** `gap` is the seconds between rows: a model's pace by default, next to none for copies. */
  append(id: string, rows: Row[], gap = 3): void {
    for (const row of rows)
      this.insert('messages', { session_id: id, timestamp: (this.clock += gap), ...row });
  }

  /** What the gateway's `/retry` does. */
  replace(id: string, rows: Row[]): void {
    this.db.prepare('DELETE FROM messages WHERE session_id = ?').run(id);
    this.append(id, rows, 0.001);
  }

  prune(id: string): void {
    this.db.prepare('UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id = ?').run(id);
    this.replace(id, []);
    this.db.prepare('DELETE FROM sessions WHERE id = ?').run(id);
  }
}
