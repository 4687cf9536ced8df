import { statSync } from 'node:fs';
import type { Problem } from '../../shared/reason.ts';
import { stateDbPath } from '../hermes/state-db.ts';
import type { Desk } from '../store/desk.ts';

export function recordProblems(desk: Desk, stage: string, problems: Problem[]): void {
  const text = JSON.stringify(problems);
  if (desk.store.sql('SELECT 1 FROM stages WHERE name = ? AND problems = ?').get(stage, text)) return;
  desk.store.sql('INSERT OR REPLACE INTO stages VALUES (?, ?)').run(stage, text);
}

/** What each stage of indexing could not use, the last time that it ran. */
export function currentProblems(desk: Desk): Problem[] {
  const rows = desk.store.sql<{ problems: string }>('SELECT problems FROM stages ORDER BY name').all();
  return rows.flatMap((row) => JSON.parse(row.problems) as Problem[]);
}

function isBlank(path: string): boolean {
  try {
    return statSync(path).size === 0;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}

/** A state.db that is missing or empty is only a new home. */
export function historyProblem(desk: Desk): Problem | null {
  const path = stateDbPath(desk.home.path);
  const problem = currentProblems(desk).find(({ file }) => file === path);
  return problem && !isBlank(path) ? problem : null;
}

export function hasBeenIndexed(desk: Desk): boolean {
  return desk.store.sql('SELECT 1 FROM stages').get() !== undefined;
}
