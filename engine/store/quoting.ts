// Masks stored rows again, in the columns that quote a home's text.
import type { KnownSecrets } from '../text/known-secrets.ts';
import type { Desk } from './desk.ts';

interface QuotingRow {
  table: string;
  rowid: number;
  columns: { name: string; isJson: boolean }[];
  /** By column, with JSON parsed. */
  values: unknown[];
}

/** `marked` is the columns' names, with spaces between them and a `*` after each that holds JSON. */
export function readRows(
  { store }: Desk,
  table: string,
  marked: string,
  where: string,
  value: number,
): QuotingRow[] {
  const columns = marked
    .split(' ')
    .map((name) => ({ name: name.replace('*', ''), isJson: name.endsWith('*') }));
  return store
    .sql<[number, ...(string | null)[]]>(
      `SELECT rowid, ${columns.map(({ name }) => name).join()} FROM ${table} WHERE ${where}`,
    )
    .raw()
    .all(value)
    .map(([rowid, ...texts]) => ({
      table,
      rowid,
      columns,
      values: texts.map((text, at): unknown => (text && columns[at]?.isJson ? JSON.parse(text) : text)),
    }));
}

export function maskRow(
  { store }: Desk,
  { table, rowid, columns, values }: QuotingRow,
  known: KnownSecrets,
): void {
  const masked = known.masked(values);
  for (const [at, { name, isJson }] of columns.entries())
    if (masked[at] !== values[at])
      store
        .sql(`UPDATE OR REPLACE ${table} SET ${name} = ? WHERE rowid = ?`)
        .run(isJson ? JSON.stringify(masked[at]) : masked[at], rowid);
}
