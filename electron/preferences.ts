import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { fileText } from '../engine/text/decode.ts';

/** What the page may change. */
export const PreferenceChange = z
  .strictObject({ start_at_login: z.boolean(), silenced: z.array(z.string()) })
  .partial();

// Loose, so that what a newer release stored survives a visit from this one.
const Preferences = z.looseObject({
  start_at_login: z.boolean().catch(false),
  silenced: z.array(z.string()).catch([]),
  last_home: z.string().optional().catch(undefined),
  /** For each home, the news that has been told. */
  told: z.record(z.string(), z.array(z.string())).catch({}),
});
export type Preferences = z.infer<typeof Preferences>;

const fileIn = (dataDir: string): string => join(dataDir, 'desktop.json');

/** The desktop app's own preferences, for all homes. None is worth refusing to start over. */
export function readPreferences(dataDir: string): Preferences {
  try {
    return Preferences.parse(JSON.parse(fileText(fileIn(dataDir))));
  } catch {
    return Preferences.parse({});
  }
}

export function changePreferences(dataDir: string, change: Partial<Preferences>): Preferences {
  const before = readPreferences(dataDir);
  const next = { ...before, ...change };
  if (JSON.stringify(next) === JSON.stringify(before)) return next;
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(`${fileIn(dataDir)}.new`, JSON.stringify(next, null, 2), { mode: 0o600 });
  renameSync(`${fileIn(dataDir)}.new`, fileIn(dataDir));
  return next;
}
