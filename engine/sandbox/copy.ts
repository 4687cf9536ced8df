import { constants, type Stats } from 'node:fs';
import { cp, lstat } from 'node:fs/promises';
import { Refusal } from '../../shared/reason.ts';
import type { View } from './layout.ts';

const MAX_FILES = 20_000;
const MAX_BYTES = 1024 ** 3;

/** Sockets, pipes and devices are no part of a view. */
export function isOrdinary(stats: Stats): boolean {
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
}

/** Fills a view where no overlay can be had. File systems that can clone do so. */
export async function copyInto({ real, store }: View, hidden: string[]): Promise<void> {
  let [files, bytes] = [0, 0];
  const filter = async (path: string): Promise<boolean> => {
    const stats = await lstat(path);
    if (hidden.includes(path) || !isOrdinary(stats)) return false;
    bytes += stats.size;
    if (++files <= MAX_FILES && bytes <= MAX_BYTES) return true;
    throw new Refusal(
      'folder_too_large',
      `${real} is too large to copy for a sandbox (over ${MAX_FILES} files or 1 GB). Choose a smaller folder.`,
    );
  };
  await cp(real, store, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter,
  });
}
