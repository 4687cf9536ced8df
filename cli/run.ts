import { CommanderError } from 'commander';
import { messageOf } from '../shared/reason.ts';
import { program } from './program.ts';
import { warn } from './terminal.ts';

// `reflex-desk episodes | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

/** Runs the command that the arguments give, and returns its name. */
export async function run(): Promise<string> {
  const root = program();
  try {
    // Left to itself, commander would take the packaged app, run as Node, to have no script among its arguments.
    await root.parseAsync(process.argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      warn(messageOf(error));
      process.exitCode = (error as { code?: unknown }).code === 'BAD_REQUEST' ? 2 : 1;
    }
  }
  return root.commands.find((command) => command.name() === root.args[0])?.name() ?? '';
}
