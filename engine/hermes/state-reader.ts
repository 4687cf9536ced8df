import { Refusal } from '../../shared/reason.ts';
import type { Database, Statement } from '../sqlite.ts';
import { type Message, MESSAGE_COLUMNS, messageOfRow } from './messages.ts';
import { aroundDamage } from './state-damage.ts';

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
  readonly #selectSessions: string;
  readonly #byStart: string;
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
    this.#selectSessions = `SELECT ${list(SESSION_COLUMNS, sessionColumns, typed)} FROM sessions`;
    this.#byStart = `ORDER BY ${sessionColumns.has('started_at') ? typed('started_at') : 'rowid'}`;
    const mark = `count(*), max(id), max(timestamp), ${this.stampsLive ? 'total(active)' : '0'}`;
    this.#selectMark = `SELECT ${mark} FROM messages`;
    // The binding passes a function its arguments in half the time that it takes to make a row.
    db.function('take', { varargs: true, directOnly: true }, (...row: unknown[]) =>
      this.#taken.push(messageOfRow(row)),
    );
    this.#selectMessages = `SELECT count(take(${list(MESSAGE_COLUMNS, this.#messageColumns)})), ${mark} FROM messages`;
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

  /** Hermes titles a cron session "<the job's name> · Dec 31 08:54". */
  jobNameIn(sessionId: string): string | undefined {
    if (!this.#columns('sessions').has('title')) return undefined;
    const title = this.#sql<string | null>('SELECT CAST(title AS TEXT) FROM sessions WHERE id = ?');
    return /^(.+) · \S+ \d\d \d\d:\d\d/.exec(title.pluck().get(sessionId) ?? '')?.[1];
  }

  #sessionsWhere(condition: string, value: string): SessionRow[] {
    const by = (way: string) => () =>
      this.#sql<unknown[]>(`${this.#selectSessions} ${way} WHERE ${condition}`).raw().all(value);
    return aroundDamage(by(''), by('NOT INDEXED')).map(sessionOfRow);
  }

  /** By any index that is sound, and only then by reading the whole table. */
  #messageIds(sessionId: string): number[] {
    const by = (way: string) => () =>
      this.#sql<number>(`SELECT id FROM messages ${way} WHERE session_id = ?`).pluck().all(sessionId);
    const indexes = this.#sql<string>(
      `SELECT format('INDEXED BY "%w"', list.name) FROM pragma_index_list('messages') list, pragma_index_info(list.name) part
       WHERE NOT list.partial AND part.seqno = 0 AND part.name = 'session_id'`,
    );
    return aroundDamage(by(''), ...indexes.pluck().all().map(by), by('NOT INDEXED'));
  }

  /** The one row that `select` makes of a session's messages. */
  #overMessages(select: string, sessionId: string): unknown[] {
    const where = (condition: string, value: string): unknown[] => {
      this.#taken = [];
      return this.#sql<unknown[]>(`${select} WHERE ${condition}`).raw().get(value) ?? [];
    };
    return aroundDamage(
      () => where('session_id = ?', sessionId),
      () => where('id IN (SELECT value FROM json_each(?))', JSON.stringify(this.#messageIds(sessionId))),
    );
  }

  session(id: string): SessionRow | undefined {
    return this.#sessionsWhere('id = ? LIMIT 1', id)[0];
  }

  children(id: string): SessionRow[] {
    return this.#sessionsWhere(`parent_session_id = ? ${this.#byStart}`, id);
  }

  messages(sessionId: string): Message[] {
    const totals = this.#overMessages(this.#selectMessages, sessionId);
    this.#marks.set(sessionId, totals.slice(1).join());
    // Sorted here: SQLite would copy every row's content into its sorter.
    return this.#taken.sort((a, b) => a.id - b.id);
  }

  /** The models of a session's main loop, in the order in which they took over. */
  models(sessionId: string): ModelSpan[] {
    const columns = (this.#usageColumns ??= this.#columns('session_model_usage'));
    if (!columns.has('first_seen')) return [];
    const by = (way: string) => () =>
      this.#sql<ModelSpan>(
        `SELECT model, first_seen FROM session_model_usage ${way}
         WHERE session_id = ? AND first_seen IS NOT NULL ${columns.has('task') ? "AND task = ''" : ''} ORDER BY first_seen`,
      ).all(sessionId);
    return aroundDamage(by(''), by('NOT INDEXED'));
  }

  /** Changes when a session's rows are added, removed, rewritten or undone. It reads only an index. */
  rowsMark(sessionId: string): string {
    return this.#marks.get(sessionId) ?? this.#overMessages(this.#selectMark, sessionId).join();
  }

  lastMessageId(): number {
    const highest = (of: string) => () =>
      this.#sql<number | null>(`SELECT max(${of}) FROM messages`).pluck().get() ?? 0;
    // With a plus sign SQLite cannot use the table's own order, and goes through an index.
    return aroundDamage(highest('id'), highest('+id'));
  }

  /** Tells one database from another that has the same row ids. */
  messageMark(id: number): string | undefined {
    const mark = this.#sql<string>("SELECT session_id || ' ' || timestamp FROM messages WHERE id = ?");
    return aroundDamage(
      () => mark.pluck().get(id),
      () => undefined,
    );
  }

  /** The sessions that own the rows with ids in `(after, through]`. */
  sessionsWithRows(after: number, through: number): Activity[] {
    const by = (way: string, id: string) => () =>
      this.#sql<Activity>(
        `SELECT session_id, max(timestamp) AS last_at FROM messages ${way}
         WHERE ${id} > ? AND ${id} <= ? AND session_id IS NOT NULL GROUP BY session_id`,
      ).all(after, through);
    // With neither table nor index to ask, the comparison of all sessions still finds them.
    return aroundDamage(by('NOT INDEXED', 'id'), by('', '+id'), () => []);
  }

  /** A page of all sessions, in the order of their ids. */
  sessionsAfter(id: string, limit: number): Activity[] {
    const by = (way: string, lastAt: string) => () =>
      this.#sql<Activity>(
        `SELECT id AS session_id, coalesce(${lastAt}, 0) AS last_at FROM sessions ${way} WHERE id > ? ORDER BY id LIMIT ?`,
      ).all(id, limit);
    const lastRow = '(SELECT max(timestamp) FROM messages WHERE session_id = sessions.id)';
    // The time only orders the reading.
    return aroundDamage(by('', lastRow), by('', 'NULL'), by('NOT INDEXED', 'NULL'));
  }
}
