import { Refusal } from '../../shared/reason.ts';
import type { Database, Statement } from '../sqlite.ts';
import { type Message, MESSAGE_COLUMNS, messageOfRow } from './messages.ts';

/** Columns that older versions of Hermes lack are null. Times are seconds since the epoch. */
export interface SessionRow {
  id: string;
  source: string | null;
  user_id: string | null;
  display_name: string | null;
  chat_type: string | null;
  model: string | null;
  model_config: string | null;
  parent_session_id: string | null;
  started_at: number | null;
  ended_at: number | null;
  end_reason: string | null;
  cwd: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
  cache_read_tokens: number | null;
  cache_write_tokens: number | null;
  estimated_cost_usd: number | null;
  actual_cost_usd: number | null;
  cost_status: string | null;
}

const SESSION_COLUMNS: (keyof SessionRow)[] = [
  'id',
  'source',
  'user_id',
  'display_name',
  'chat_type',
  'model',
  'model_config',
  'parent_session_id',
  'started_at',
  'ended_at',
  'end_reason',
  'cwd',
  'input_tokens',
  'output_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
  'estimated_cost_usd',
  'actual_cost_usd',
  'cost_status',
];

/** SQLite does not hold Hermes to its column types, and one odd value must not stop every session from being read. */
function typed(name: string): string {
  if (name === 'id') return name;
  return /_(at|tokens|usd)$/.test(name)
    ? `min(max(CAST(${name} AS REAL), 0), 1e12)`
    : `CAST(${name} AS TEXT)`;
}

const NO_SESSION = Object.fromEntries(SESSION_COLUMNS.map((name) => [name, null]));

/** Several times quicker than having the binding name each value. */
function sessionOfRow(row: unknown[]): SessionRow {
  const session: Record<string, unknown> = { ...NO_SESSION };
  SESSION_COLUMNS.forEach((name, n) => (session[name] = row[n]));
  return session as unknown as SessionRow;
}

const REQUIRED = {
  sessions: ['id', 'source'],
  messages: ['id', 'session_id', 'role', 'content', 'timestamp'],
};

export interface Activity {
  session_id: string;
  last_at: number;
}

export interface ModelSpan {
  model: string;
  first_seen: number;
}

/** Every query that the desk puts to Hermes's database. There is no way to write through it. */
export class StateReader {
  readonly #db: Database;
  readonly #statements = new Map<string, Statement<unknown>>();
  readonly #messageColumns: Set<string>;
  readonly #selectSession: string;
  readonly #selectChildren: string;
  readonly #selectMark: string;
  readonly #selectMessages: string;
  #usageColumns?: Set<string>;
  #taken: Message[] = [];
  /** Of the sessions whose rows have been read. */
  readonly #marks = new Map<string, string>();

  constructor(db: Database) {
    this.#db = db;
    const sessionColumns = this.#requiredColumns('sessions');
    this.#messageColumns = this.#requiredColumns('messages');
    // Hermes adds columns without changing its schema version.
    const list = (wanted: readonly string[], present: Set<string>, read = (name: string) => name) =>
      wanted.map((name) => (present.has(name) ? read(name) : 'NULL')).join(', ');
    const sessions = `SELECT ${list(SESSION_COLUMNS, sessionColumns, typed)} FROM sessions`;
    this.#selectSession = `${sessions} WHERE id = ?`;
    this.#selectChildren = `${sessions} WHERE parent_session_id = ? ORDER BY ${sessionColumns.has('started_at') ? typed('started_at') : 'rowid'}`;
    const mark = `count(*), max(id), max(timestamp), ${this.stampsLive ? 'total(active)' : '0'}`;
    this.#selectMark = `SELECT ${mark} FROM messages WHERE session_id = ?`;
    // The binding passes a function its arguments in half the time that it takes to make a row.
    db.function('take', { varargs: true, directOnly: true }, (...row: unknown[]) =>
      this.#taken.push(messageOfRow(row)),
    );
    this.#selectMessages = `SELECT count(take(${list(MESSAGE_COLUMNS, this.#messageColumns)})), ${mark}
      FROM messages WHERE session_id = ?`;
  }

  #sql<Row>(text: string): Statement<Row> {
    let statement = this.#statements.get(text);
    if (!statement) this.#statements.set(text, (statement = this.#db.prepare(text)));
    return statement as Statement<Row>;
  }

  #columns(table: string): Set<string> {
    return new Set(this.#sql<string>('SELECT name FROM pragma_table_info(?)').pluck().all(table));
  }

  #requiredColumns(table: keyof typeof REQUIRED): Set<string> {
    const columns = this.#columns(table);
    const missing = REQUIRED[table].find((name) => !columns.has(name));
    if (!missing) return columns;
    if (!this.#sql('SELECT 1 FROM sqlite_schema').get())
      throw new Refusal('state_db_empty', 'is empty: it has no tables. Run Hermes once to fill it.');
    const lack =
      columns.size > 0 ? `its "${table}" table has no "${missing}" column` : `it has no "${table}" table`;
    throw new Refusal('state_db_foreign', `is not a Hermes database: ${lack}.`);
  }

  /** Hermes 0.10 stamps all of a turn's rows when it ends; the `active` column came with live stamps. */
  get stampsLive(): boolean {
    return this.#messageColumns.has('active');
  }

  session(id: string): SessionRow | undefined {
    const row = this.#sql<unknown[]>(this.#selectSession).raw().get(id);
    return row && sessionOfRow(row);
  }

  children(id: string): SessionRow[] {
    return this.#sql<unknown[]>(this.#selectChildren).raw().all(id).map(sessionOfRow);
  }

  messages(sessionId: string): Message[] {
    this.#taken = [];
    const totals = this.#sql<unknown[]>(this.#selectMessages).raw().get(sessionId) ?? [];
    this.#marks.set(sessionId, totals.slice(1).join());
    // Sorted here: SQLite would copy every row's content into its sorter.
    return this.#taken.sort((a, b) => a.id - b.id);
  }

  /** The models of a session's main loop, in the order in which they took over. */
  models(sessionId: string): ModelSpan[] {
    const columns = (this.#usageColumns ??= this.#columns('session_model_usage'));
    if (!columns.has('first_seen')) return [];
    return this.#sql<ModelSpan>(
      `SELECT model, first_seen FROM session_model_usage
       WHERE session_id = ? AND first_seen IS NOT NULL ${columns.has('task') ? "AND task = ''" : ''} ORDER BY first_seen`,
    ).all(sessionId);
  }

  /** Changes when a session's rows are added, removed, rewritten or undone. It reads only an index. */
  rowsMark(sessionId: string): string {
    return this.#marks.get(sessionId) ?? this.#sql<unknown[]>(this.#selectMark).raw().all(sessionId).join();
  }

  lastMessageId(): number {
    return this.#sql<number | null>('SELECT max(id) FROM messages').pluck().get() ?? 0;
  }

  /** Tells one database from another that has the same row ids. */
  messageMark(id: number): string | undefined {
    return this.#sql<string>("SELECT session_id || ' ' || timestamp FROM messages WHERE id = ?")
      .pluck()
      .get(id);
  }

  /** The sessions that own the rows with ids in `(after, through]`. */
  sessionsWithRows(after: number, through: number): Activity[] {
    return this.#sql<Activity>(
      `SELECT session_id, max(timestamp) AS last_at FROM messages NOT INDEXED
       WHERE id > ? AND id <= ? AND session_id IS NOT NULL GROUP BY session_id`,
    ).all(after, through);
  }

  /** A page of all sessions, in the order of their ids. */
  sessionsAfter(id: string, limit: number): Activity[] {
    return this.#sql<Activity>(
      `SELECT id AS session_id, coalesce((SELECT max(timestamp) FROM messages WHERE session_id = sessions.id), 0) AS last_at
       FROM sessions WHERE id > ? ORDER BY id LIMIT ?`,
    ).all(id, limit);
  }
}
