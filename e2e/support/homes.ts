import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export const E2E = join(import.meta.dirname, '..');

/** Every recorded home ends before this moment. */
export const NOW = new Date('2026-12-25T12:00:00Z');

export interface Scratch {
  root: string;
  home: string;
  /** The folder that the recorded commands ran in. */
  work: string;
  data: string;
  remove: () => void;
}

/** A throw-away copy of a recorded home (by name, or any home by absolute path), or an empty home. */
export function scratchHome(
  recorded?: string,
  root = realpathSync(mkdtempSync(join(tmpdir(), 'reflex-desk-'))),
): Scratch {
  const [home, work, data] = [join(root, 'home'), join(root, 'work'), join(root, 'data')];
  if (recorded)
    cpSync(isAbsolute(recorded) ? recorded : join(E2E, 'homes', recorded), home, { recursive: true });
  else mkdirSync(join(home, 'skills'), { recursive: true });
  cpSync(join(E2E, 'studio-work'), work, { recursive: true });
  return { root, home, work, data, remove: () => rmSync(root, { recursive: true, force: true }) };
}
