#!/usr/bin/env node
import module from 'node:module';

// Compiling the bundle takes longer than most commands do. Node 22 can keep the result, for what is imported after.
module.enableCompileCache?.();
await import('./run.ts');
