import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { fileText } from '../text/decode.ts';

const FILE = 'home.json';

/** Where the home of one of the desk's folders was last opened. */
const HomeRecord = z.object({ path: z.string(), inode: z.string() });
export type HomeRecord = z.infer<typeof HomeRecord>;

/** Outlasts a rename. Inode numbers are reused, so one names a folder only together with its time of birth. */
export function inodeOf(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : '';
}

/** Null for a folder that has not been opened since the first release, which kept none. */
export function readHomeRecord(dir: string): HomeRecord | null {
  try {
    return HomeRecord.parse(JSON.parse(fileText(join(dir, FILE))));
  } catch {
    return null;
  }
}

export function keepHomeRecord(dir: string, path: string): void {
  const text = JSON.stringify({ path, inode: inodeOf(path) } satisfies HomeRecord);
  if (text !== JSON.stringify(readHomeRecord(dir))) writeFileSync(join(dir, FILE), text, { mode: 0o600 });
}
