import { createRequire } from 'node:module';
import type BetterSqlite3 from 'better-sqlite3';

// better-sqlite3 13 needs no rebuild for Electron but crashes Node 20, so 12 is carried for Node 20 alone.
const name = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20';

// Reading Hermes's database without a trace needs `file:` names. The binding looks at the real environment
// when it loads, and a worker has only a copy of that, so the main thread must import this file first.
process.env.SQLITE_USE_URI = '1';

const require = createRequire(import.meta.url);

/** For a thread that loads the binding by itself. */
export const bindingPath = require.resolve(name);
export const Database: typeof BetterSqlite3 = require(name);
export type Database = BetterSqlite3.Database;
export type Statement<Row> = BetterSqlite3.Statement<unknown[], Row>;

export function sqliteCode(error: unknown): string {
  return error instanceof Database.SqliteError ? error.code : '';
}
