#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { messageOf } from '../shared/reason.ts';
import { program } from './program.ts';
import { warn } from './terminal.ts';

// Left to itself, V8 lets garbage grow to four times what is in use, which a first index makes hundreds of megabytes.
if (!process.versions.electron) setFlagsFromString('--heap-growing-percent=35');

// `reflex-desk episodes | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  // Left to itself, commander would take the packaged app, run as Node, to have no script among its arguments.
  await program().parseAsync(process.argv);
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    // A refusal comes as it was thrown, or through the API.
    const { hint, data } = error as { hint?: string; data?: { hint?: string } };
    warn([messageOf(error), hint ?? data?.hint].filter(Boolean).join(' '));
    process.exitCode = (error as { code?: unknown }).code === 'BAD_REQUEST' ? 2 : 1;
  }
}
