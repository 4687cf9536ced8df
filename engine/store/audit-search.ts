import { stringify } from 'csv-stringify/sync';
import type { AuditEntry, AuditFilter } from '../../shared/audit.ts';
import type { AuditRow } from './audit.ts';
import type { Desk } from './desk.ts';

const CONDITIONS = {
  subject: "(subject IN (@subject, 'reflex:' || @subject) OR detail ->> 'skill' = @subject)",
  action: 'action = @action',
  search: "contains(concat_ws(' ', actor, action, subject, reason, detail), @search)",
  since: 'at >= @since',
  before: 'seq < @before',
};

/** Newest first. */
export function searchAudit(
  desk: Desk,
  query: AuditFilter & { before?: number; limit?: number },
): AuditEntry[] {
  const where = Object.entries(CONDITIONS).flatMap(([key, sql]) =>
    query[key as keyof typeof CONDITIONS] ? sql : [],
  );
  return desk.store
    .sql<AuditRow>(
      `SELECT * FROM audit WHERE ${['1', ...where].join(' AND ')} ORDER BY seq DESC LIMIT @limit`,
    )
    .all({ ...query, limit: query.limit ?? -1 })
    .map((row) => ({ ...row, detail: JSON.parse(row.detail) as AuditEntry['detail'] }));
}

export function auditActions(desk: Desk): string[] {
  return desk.store
    .sql<{ action: string }>('SELECT DISTINCT action FROM audit ORDER BY 1')
    .all()
    .map((row) => row.action);
}

/** Oldest first. JSON Lines is exact, so the chain can be checked from it; CSV is made safe for spreadsheets. */
export function exportAudit(desk: Desk, filter: AuditFilter, format: 'csv' | 'jsonl'): string {
  const entries = searchAudit(desk, filter).reverse();
  if (format === 'jsonl') return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  const columns = ['seq', 'at', 'actor', 'action', 'subject', 'reason', 'detail', 'hash'];
  return stringify(entries, { header: true, columns, escape_formulas: true, quoted_match: /[\r\n;\t]/ });
}
