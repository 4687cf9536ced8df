import fs, { lchownSync, readdirSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';

const CHANGING = [
  'mkdirSync',
  'writeFileSync',
  'fsyncSync',
  'symlinkSync',
  'renameSync',
  'unlinkSync',
] as const;

/** Runs `work`, and calls `fault` just before its `nth` change to the disk. Says whether it got that far. */
export function withFault(nth: number, fault: () => void, work: () => void): boolean {
  const real = { ...fs };
  let calls = 0;
  for (const name of CHANGING) {
    const counted = (...args: unknown[]): unknown => {
      if (++calls === nth) fault();
      return Reflect.apply(real[name], fs, args);
    };
    Object.assign(fs, { [name]: counted });
  }
  syncBuiltinESMExports();
  try {
    work();
  } finally {
    for (const name of CHANGING) Object.assign(fs, { [name]: real[name] });
    syncBuiltinESMExports();
  }
  return calls >= nth;
}

const NOBODY = 65_534;

/** Permissions do not bind root, so a test of them that is run as root hands its folder to another user for a moment. */
export function asOrdinaryUser<T>(folder: string, work: () => T): T {
  if (process.geteuid?.() !== 0) return work();
  for (const path of ['', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })])
    lchownSync(join(folder, path), NOBODY, NOBODY);
  process.seteuid?.(NOBODY);
  try {
    return work();
  } finally {
    process.seteuid?.(0);
  }
}
