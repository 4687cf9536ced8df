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
tune('--heap-growing-percent=35');
// It starts with so little room for new objects that a short command is mostly collecting them.
tune('--semi-space-growth-factor=16');
// Its collector's and optimiser's threads compete with the two that index, so they are given less to do.
tune('--no-parallel-scavenge --no-turbo-loop-peeling --max-inlined-bytecode-size-cumulative=200');

const bundle = loadCached(
  join(import.meta.dirname, 'commands.cjs'),
  envPaths('reflex-desk', { suffix: '' }).cache,
);
bundle.keep(await (bundle.exports as typeof Commands).run());
// What still runs is a server, with a thread more than a command. Kept code suits one set of flags, so this comes last.
tune('--heap-growing-percent=20');
