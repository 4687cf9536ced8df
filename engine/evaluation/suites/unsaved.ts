import { SuiteFile } from '../../../shared/contract/evaluation.ts';
import type { Desk } from '../../store/desk.ts';

const keyOf = (skillPath: string): string => `unsaved_suite:${skillPath}`;

/** What the operator has typed into a skill's suite and not yet saved. It judges nothing. */
export function unsavedSuite(desk: Desk, skillPath: string): SuiteFile | null {
  const kept = desk.store
    .sql<string>('SELECT value FROM settings WHERE key = ?')
    .pluck()
    .get(keyOf(skillPath));
  return kept === undefined ? null : SuiteFile.parse(JSON.parse(kept));
}

export function keepUnsavedSuite(desk: Desk, skillPath: string, file: SuiteFile | null): void {
  desk.store.transaction('desk', () => {
    desk.store.sql('DELETE FROM settings WHERE key = ?').run(keyOf(skillPath));
    if (file)
      desk.store.sql('INSERT INTO settings VALUES (?, ?)').run(keyOf(skillPath), JSON.stringify(file));
  });
}
