import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { commandJson } from '../support/command.ts';
import { fingerprint } from '../support/files.ts';
import { type Scratch, scratchHome } from '../support/homes.ts';

export interface IndexedScratch extends Scratch {
  /** Fills the data folder, unless the test has changed the home or opened a desk: then it is indexed as it stands. */
  takeIndex(): void;
}

/** One worker's scratch homes. Each stands at the same path, so a recorded home is indexed only once. */
export function prebuiltIndexes(): { scratch(recorded?: string): IndexedScratch; remove(): void } {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reflex-desk-')));
  const indexes = new Map<string, string>();

  function scratch(recorded?: string): IndexedScratch {
    const made = scratchHome(recorded, join(folder, 'test'));
    const asRecorded = fingerprint(made.home);
    const takeIndex = (): void => {
      if (!recorded || existsSync(made.data) || !isDeepStrictEqual(fingerprint(made.home), asRecorded))
        return;
      const built = indexes.get(recorded);
      if (built) return cpSync(built, made.data, { recursive: true });
      commandJson(made, 'insights');
      const copy = join(folder, `index-${indexes.size}`);
      cpSync(made.data, copy, { recursive: true });
      indexes.set(recorded, copy);
    };
    return { ...made, takeIndex };
  }
  return { scratch, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
