import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { Database } from '../sqlite.ts';
import { damaged, isDamage, lossOf, removeDatabase } from './damage.ts';
import { createOnce } from './lock.ts';
import { derivedSchema, deskMigrations, historyMigrations } from './migrations/index.ts';

export const PARTS = {
  /** What the operator and the desk decided: versions, approvals, verdicts, decisions, the audit log. */
  desk: { file: 'desk.db', schema: 'main' },
  /** Episodes, which outlive Hermes's pruning. */
  history: { file: 'episodes.db', schema: 'history' },
  /** Scores and search indexes. Deleting the file costs only time. */
  derived: { file: 'index.db', schema: 'derived' },
} as const;
export type DatabasePart = keyof typeof PARTS;

/** A first index writes a gigabyte of episodes, and each page costs several system calls. */
const HISTORY_PAGE_BYTES = 16_384;

/** SQL, or code for what SQL cannot do. */
type Migration = string | ((db: Database) => void);

const WRITE_LOCK = 'CREATE TABLE IF NOT EXISTS write_lock (unused INTEGER)';

function versionOf(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}

function withFile(path: string, work: (db: Database) => void): void {
  // SQLite gives its side files the mode of the main one.
  createOnce(path);
  const db = new Database(path, { timeout: 10_000 });
  try {
    // This counts only for a new file.
    if (path.endsWith(PARTS.history.file)) db.pragma(`page_size = ${HISTORY_PAGE_BYTES}`);
    // Reading the schema shows damage now, while it is still plain which file has it.
    db.prepare('SELECT count(*) FROM sqlite_schema').get();
    db.pragma('secure_delete = ON');
    work(db);
  } finally {
    db.close();
  }
}

function upgrade(db: Database, migrations: Migration[]): void {
  if (versionOf(db) > migrations.length) {
    throw new Refusal(
      'newer_release',
      `${db.name} was written by a newer Reflex Desk. Update the app to open it.`,
    );
  }
  while (versionOf(db) < migrations.length) {
    db.pragma('journal_mode = WAL');
    db.transaction(() => {
      // Read again under the lock: another process may have just migrated.
      const version = versionOf(db);
      const next = migrations[version];
      if (next === undefined) return;
      db.exec(WRITE_LOCK);
      if (typeof next === 'string') db.exec(next);
      else next(db);
      db.pragma(`user_version = ${version + 1}`);
    }).immediate();
  }
}

/** The index is not migrated: when its schema differs from this release's, it starts again empty. */
function resetIfChanged(db: Database, schema: string): void {
  const wanted = createHash('sha256').update(schema).digest().readInt32BE();
  if (versionOf(db) === wanted) return;
  db.pragma('journal_mode = WAL');
  db.pragma('foreign_keys = OFF');
  db.transaction(() => {
    if (versionOf(db) === wanted) return;
    const tables = db
      .prepare<[], { name: string; type: string }>(
        "SELECT name, type FROM pragma_table_list WHERE type <> 'shadow' AND name NOT LIKE 'sqlite%'",
      )
      .all();
    for (const { name, type } of tables) db.exec(`DROP ${type === 'view' ? 'VIEW' : 'TABLE'} "${name}"`);
    db.exec(`${WRITE_LOCK}; ${schema}`);
    db.pragma(`user_version = ${wanted}`);
  }).immediate();
}

function migrateKept(dir: string, file: string, migrations: Migration[]): void {
  const path = join(dir, file);
  const loss = lossOf(dir, file);
  if (loss) throw damaged(path, loss);
  try {
    withFile(path, (db) => upgrade(db, migrations));
  } catch (error) {
    throw isDamage(error) ? damaged(path, messageOf(error)) : error;
  }
}

export function openIndex(path: string): void {
  const open = (): void => withFile(path, (db) => resetIfChanged(db, derivedSchema));
  try {
    open();
  } catch (error) {
    if (!isDamage(error)) throw error;
    removeDatabase(path);
    open();
  }
}

export function migrate(dir: string): void {
  migrateKept(dir, PARTS.desk.file, deskMigrations);
  migrateKept(dir, PARTS.history.file, historyMigrations);
  openIndex(join(dir, PARTS.derived.file));
}
