#!/usr/bin/env node
import module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import envPaths from 'env-paths';

// Left to itself, V8 lets garbage grow to four times what is in use, which a first index makes hundreds of megabytes.
if (!process.versions.electron) setFlagsFromString('--heap-growing-percent=30');

// Compiling the bundle takes longer than most commands do. Node 22 can keep the result, for what is imported after.
module.enableCompileCache?.(envPaths('reflex-desk', { suffix: '' }).cache);
await import('./run.ts');
