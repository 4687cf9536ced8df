#!/usr/bin/env node
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import envPaths from 'env-paths';
import { loadCached } from './code-cache.ts';
import type * as Commands from './run.ts';

function tune(flags: string): void {
  if (!process.versions.electron) setFlagsFromString(flags);
}

// Left to itself, V8 lets garbage grow to four times what is in use, which a first index makes hundreds of megabytes.
// And it starts with so little room for new objects that a short command is mostly collecting them.
tune('--heap-growing-percent=50 --semi-space-growth-factor=16');

const bundle = loadCached(
  join(import.meta.dirname, 'commands.cjs'),
  envPaths('reflex-desk', { suffix: '' }).cache,
);
bundle.keep(await (bundle.exports as typeof Commands).run());
// What still runs is a server, with a thread more than a command. Kept code suits one set of flags, so this comes last.
tune('--heap-growing-percent=20');
