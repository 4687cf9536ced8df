import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A path from a reflex file as this machine spells it. */
export function localPath(path: string, from = homedir()): string {
  return resolve(from, path.replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, homedir));
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
