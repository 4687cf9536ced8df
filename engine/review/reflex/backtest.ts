import type { Backtest } from '../../../shared/candidate.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { backtestFile } from '../../reflexes/verify/backtest/backtest-file.ts';
import { parseReflex } from '../../reflexes/program/file/parse.ts';
import { printReflex } from '../../reflexes/program/file/print.ts';
import { listCandidates } from '../../reflexes/learn/mining/candidates.ts';
import type { Desk } from '../../store/desk.ts';
import { snapshotText } from '../../versions/snapshots.ts';
import { findItem } from '../items.ts';

/** The origin of a proposal that the operator's model wrote. Its evidence is the episodes that the model was shown. */
export const DRAFTED = 'drafted';

/** The file without the review's own questions: its folder, and which steps ask first. */
function programOf(file: ReflexFile): string {
  return printReflex({
    ...file,
    description: undefined,
    when: { ...file.when, scope: { ...file.when.scope, cwd: undefined } },
    steps: file.steps.map((step) => ({ ...step, confirm: undefined })),
  });
}

/** The candidate may have grown since its proposal was opened, so either text is history's own. */
function isAsMined(desk: Desk, file: ReflexFile): boolean {
  const candidate = listCandidates(desk).find(({ name }) => name === file.name);
  if (!candidate) return false;
  const proposed = snapshotText(desk, findItem(desk, candidate.id)?.changes[0]?.mined ?? null);
  return [candidate.yaml, proposed ?? ''].some((yaml) => {
    const parsed = parseReflex(yaml);
    return parsed.ok && programOf(parsed.file) === programOf(file);
  });
}

function shownToModel({ store }: Desk, name: string): string[] {
  return store
    .sql<string>(
      `SELECT value FROM proposals, json_each(evidence, '$.episodes')
       WHERE state IN ('pending', 'stale', 'approved') AND origin = ? AND subject = ?`,
    )
    .pluck()
    .all(DRAFTED, name);
}

/** A mined file is judged by what history had taught at each point; an edited one is replayed as edited. */
export function backtestOf(desk: Desk, file: ReflexFile): Backtest {
  return backtestFile(desk, file, isAsMined(desk, file), shownToModel(desk, file.name));
}
