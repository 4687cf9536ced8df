import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { LaunchOptions } from '../engine/app/launch.ts';

export interface Arguments {
  launch: LaunchOptions;
  /** Started at login: the tray alone, with no window. */
  hidden: boolean;
}

/** Reads the desk's flags out of a command line that also holds Chromium's. Folders are taken from `cwd`. */
export function readArguments(argv: string[], cwd: string): Arguments {
  const { values } = parseArgs({
    args: argv,
    strict: false,
    options: { home: { type: 'string' }, profile: { type: 'string' }, data: { type: 'string' } },
  });
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  const folder = (value: unknown): string | undefined =>
    typeof value === 'string' && !value.startsWith('~') ? resolve(cwd, value) : text(value);
  return {
    launch: {
      home: folder(values.home),
      profile: text(values.profile),
      data: folder(values.data),
      demo: values.demo === true,
    },
    hidden: values.hidden === true,
  };
}
