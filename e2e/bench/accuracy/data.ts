import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export function readJsonLines<Row>(path: string): Row[] {
  const bytes = readFileSync(path);
  const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return text.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line) as Row] : []));
}

/** The data sets in a folder whose names start with `prefix`. */
export function dataSets(folder: string | undefined, prefix: string): { name: string; path: string }[] {
  if (folder === undefined) return [];
  return readdirSync(folder)
    .filter((file) => file.startsWith(prefix) && /\.jsonl(\.gz)?$/.test(file))
    .sort()
    .map((file) => ({ name: file.replace(/\.jsonl(\.gz)?$/, ''), path: join(folder, file) }));
}
