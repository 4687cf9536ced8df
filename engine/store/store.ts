import { statSync } from 'node:fs';
import { join } from 'node:path';
import { contains } from '../../shared/search.ts';
import { Database, type Statement } from '../sqlite.ts';
import { shortHash } from '../text/short-hash.ts';
import { migrate, PARTS, type DatabasePart } from './migrate.ts';

/** Up to three threads have a connection, and each would keep 16 MB of every file. */
const CACHE_KB = 8000;
const BUSY_MS = 10_000;
/** Most batches touch the same index pages, which are then copied from the log once and not each time. */
const LOG_PAGES = 6000;
const RESTING_LOG_BYTES = 4_000_000;

/**
 * The desk's three SQLite files on one connection; table names are unique across them.
 * They are apart so that indexing never holds the lock that a switch or a decision needs.
 */
export class Store {
  readonly db: Database;
  readonly #dir: string;
  readonly #run: (work: () => unknown) => unknown;
  readonly #statements = new Map<string, Statement<unknown>>();
  #onlyReading = false;

  constructor(dir: string) {
    migrate(dir);
    this.#dir = dir;
    this.db = new Database(join(dir, PARTS.desk.file), { timeout: BUSY_MS });
    for (const part of ['history', 'derived'] as const) {
      this.db.prepare(`ATTACH ? AS ${part}`).run(join(dir, PARTS[part].file));
      this.db.pragma(`${part}.synchronous = NORMAL`);
    }
    // What the operator has the desk forget must not linger in free pages. This covers all three files.
    this.db.pragma('secure_delete = ON');
    this.db.pragma('main.synchronous = FULL');
    // Nested transactions would otherwise copy each page that they change to a temporary file.
    this.db.pragma('temp_store = MEMORY');
    for (const { schema } of Object.values(PARTS)) this.db.pragma(`${schema}.cache_size = -${CACHE_KB}`);
    this.db.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
    this.db.pragma('foreign_keys = ON');
    this.#run = this.db.transaction((work: () => unknown) => work());
    this.db.function('short_hash', { deterministic: true }, shortHash);
    this.db.function('contains', { deterministic: true }, (text, typed) =>
      Number(contains(String(text ?? ''), String(typed))),
    );
  }

  /** A prepared statement, cached by its text. */
  sql<Row = unknown>(text: string): Statement<Row> {
    let statement = this.#statements.get(text);
    if (!statement) {
      statement = this.db.prepare(text);
      this.#statements.set(text, statement);
    }
    // `pluck` and `raw` last, and two callers may have the same text.
    if (statement.reader) statement.pluck(false).raw(false);
    return statement as Statement<Row>;
  }

  /** Runs `work` atomically in each of `parts`, locking those files alone. Transactions nest. */
  transaction<T>(parts: DatabasePart | DatabasePart[], work: () => T): T {
    return this.#run(() => {
      // BEGIN IMMEDIATE would lock all three files; a write that changes nothing locks just the one.
      for (const [part, { schema }] of Object.entries(PARTS)) {
        if ([parts].flat().includes(part as DatabasePart))
          this.sql(`DELETE FROM ${schema}.write_lock WHERE 0`).run();
      }
      return work();
    }) as T;
  }

  /** Runs `work`, which must only read, on one view of the files. Each statement would otherwise take locks of its own. */
  reading<T>(work: () => T): T {
    if (this.db.inTransaction) return work();
    this.#onlyReading = true;
    try {
      return this.#run(work) as T;
    } finally {
      this.#onlyReading = false;
    }
  }

  /** Whether what is read now could yet be rolled back. */
  get isWriting(): boolean {
    return this.db.inTransaction && !this.#onlyReading;
  }

  /** Differs from an earlier stamp when any connection, in any process, has written to those parts since. */
  stamp(parts: DatabasePart[] = ['desk', 'history', 'derived']): string {
    const others = parts.map((part) => this.sql(`PRAGMA ${PARTS[part].schema}.data_version`).pluck().get());
    return [...others, this.sql('SELECT total_changes()').pluck().get()].join(':');
  }

  /** Copies what it can of a part's log into its file, and waits for no one. */
  checkpoint(part: DatabasePart): void {
    this.db.pragma(`${PARTS[part].schema}.wal_checkpoint(PASSIVE)`);
  }

  /** A log otherwise keeps the greatest size that it ever had. One that is in use is left for next time. */
  trimLog(part: DatabasePart): void {
    const { file, schema } = PARTS[part];
    this.checkpoint(part);
    const size = statSync(join(this.#dir, `${file}-wal`), { throwIfNoEntry: false })?.size ?? 0;
    if (size <= RESTING_LOG_BYTES) return;
    this.db.pragma('busy_timeout = 0');
    try {
      this.db.pragma(`${schema}.wal_checkpoint(TRUNCATE)`);
    } finally {
      this.db.pragma(`busy_timeout = ${BUSY_MS}`);
    }
  }

  close(): void {
    this.db.close();
  }
}
