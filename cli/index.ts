#!/usr/bin/env node
import module from 'node:module';
import envPaths from 'env-paths';

// Compiling the bundle takes longer than most commands do. Node 22 can keep the result, for what is imported after.
module.enableCompileCache?.(envPaths('reflex-desk', { suffix: '' }).cache);
await import('./run.ts');
