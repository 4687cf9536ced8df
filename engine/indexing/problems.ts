import type { Problem } from '../../shared/reason.ts';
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

export function hasBeenIndexed(desk: Desk): boolean {
  return desk.store.sql('SELECT 1 FROM stages').get() !== undefined;
}
