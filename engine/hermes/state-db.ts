import { join } from 'node:path';
import { databaseStamp, readDatabase } from './database.ts';
import { STATE_FILE } from './layout.ts';
import { StateReader } from './state-reader.ts';

export function stateDbPath(homePath: string): string {
  return join(homePath, STATE_FILE);
}

export function stateDbStamp(homePath: string): string {
  return databaseStamp(stateDbPath(homePath));
}

/** `readDatabase` on a home's `state.db`. */
export function readStateDb<T>(homePath: string, work: (state: StateReader) => T): T {
  return readDatabase(stateDbPath(homePath), (db) => work(new StateReader(db)));
}
