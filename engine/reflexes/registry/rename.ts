import { isDeepStrictEqual } from 'node:util';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Desk } from '../../store/desk.ts';
import type { Approval } from './approvals.ts';

const EVIDENCE = ['runs', 'shadow_runs', 'approved_backtests', 'approved_backtest_cases'];

export function differsOnlyInName(a: ReflexFile, b: ReflexFile): boolean {
  const unnamed = (file: ReflexFile): unknown => JSON.parse(JSON.stringify({ ...file, name: '' }));
  return a.name !== b.name && isDeepStrictEqual(unnamed(a), unnamed(b));
}

/** Takes along what is filed under a reflex's name and, where nothing else has changed, the evidence for its bytes. */
export function followRename({ store }: Desk, id: string, from: Approval, to: Approval): void {
  const names = { from: from.file.name, to: to.file.name };
  if (names.from === names.to) return;
  for (const sql of [
    'UPDATE OR REPLACE wrong_cases SET reflex = @to WHERE reflex = @from',
    `UPDATE decisions SET reflex = @to,
       decision = iif(decision ->> 'reflex' = @from, json_set(decision, '$.reflex', @to), decision) WHERE reflex = @from`,
    "UPDATE proposals SET subject = @to WHERE kind = 'reflex' AND state = 'approved' AND subject = @from",
  ])
    store.sql(sql).run(names);
  if (!differsOnlyInName(from.file, to.file)) return;
  for (const table of EVIDENCE)
    store
      .sql(`UPDATE OR REPLACE ${table} SET hash = ? WHERE reflex_id = ? AND hash = ?`)
      .run(to.hash, id, from.hash);
}
