import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { unpackBody } from '../../engine/episodes/body.ts';
import { Database } from '../../engine/sqlite.ts';

function unpacked(path: string): string[] {
  if (!path.endsWith('.db')) return [];
  const db = new Database(path);
  const column = (table: string, name: string): Buffer[] =>
    db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(table)
      ? db.prepare<[], Buffer>(`SELECT ${name} FROM ${table} WHERE length(${name})`).pluck().all()
      : [];
  try {
    return [
      ...column('blobs', 'deflated').map((blob) => inflateRawSync(blob).toString()),
      ...column('episode_bodies', 'body').map((body) => JSON.stringify(unpackBody(body))),
    ];
  } finally {
    db.close();
  }
}

/** The files under a folder that hold this text, in either case: in their raw bytes, or compressed in a database. */
export function filesHolding(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) =>
      [readFileSync(path, 'latin1'), ...unpacked(path)].some((each) =>
        each.toLowerCase().includes(text.toLowerCase()),
      ),
    )
    .map((path) => relative(folder, path));
}
