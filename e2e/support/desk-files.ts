import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { unpackBody } from '../../engine/episodes/body.ts';
import { Database } from '../../engine/sqlite.ts';

const UNPACK: Record<string, (cell: Buffer) => string> = {
  blobs: (cell) => (cell.length > 0 ? inflateRawSync(cell).toString() : ''),
  episode_bodies: (cell) => JSON.stringify(unpackBody(cell)),
};

function tablesHolding(path: string, text: RegExp): string[] {
  const db = new Database(path);
  try {
    const tables = db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck();
    return tables.all().filter((table) => {
      const cells = db.prepare<[], unknown[]>(`SELECT * FROM "${table}"`).raw().all().flat();
      return cells.some((cell) =>
        text.test(Buffer.isBuffer(cell) ? (UNPACK[table] ?? String)(cell) : String(cell)),
      );
    });
  } finally {
    db.close();
  }
}

/** Where a text can be found under the desk's folder: in a table, compressed or not, or else in a file's raw bytes. */
export function placesHolding(folder: string, text: RegExp): string[] {
  const copy = mkdtempSync(join(tmpdir(), 'reflex-desk-copy-'));
  try {
    // By another process: closing a database's file in this one would drop the locks that the desk holds on it.
    const script = "require('fs').cpSync(process.argv[1], process.argv[2], { recursive: true })";
    execFileSync(process.execPath, ['-e', script, folder, copy]);
    const files = readdirSync(copy, { recursive: true, encoding: 'utf8' }).filter((name) =>
      statSync(join(copy, name)).isFile(),
    );
    const raw = files.filter((name) => text.test(readFileSync(join(copy, name), 'latin1')));
    const databases = files.filter((name) => name.endsWith('.db'));
    return [
      ...databases.flatMap((name) =>
        tablesHolding(join(copy, name), text).map((table) => `${name}: ${table}`),
      ),
      ...raw,
    ];
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
