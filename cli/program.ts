import { Command, InvalidArgumentError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { appCommands } from './commands/app.ts';
import { candidatesCommands } from './commands/candidates.ts';
import { confidenceCommands } from './commands/confidence.ts';
import { decisionCommands } from './commands/decisions.ts';
import { diffCommand } from './commands/diff.ts';
import { episodesCommands } from './commands/episodes.ts';
import { evaluationCommands } from './commands/evaluation.ts';
import { guardCommand } from './commands/guard.ts';
import { inboxCommands } from './commands/inbox.ts';
import { messagesCommand } from './commands/messages.ts';
import { jobEditCommands } from './commands/job-edits.ts';
import { jobsCommands } from './commands/jobs.ts';
import { libraryCommands } from './commands/library.ts';
import { outcomesCommands } from './commands/outcomes.ts';
import { pluginCommands } from './commands/plugin.ts';
import { proposeCommands } from './commands/propose.ts';
import { reflexStateCommands } from './commands/reflex-states.ts';
import { reflexesCommands } from './commands/reflexes.ts';
import { routeCommand } from './commands/route.ts';
import { routingCommand } from './commands/routing.ts';
import { spendingCommands } from './commands/spending.ts';
import { versionsCommands } from './commands/versions.ts';

const GROUPS = {
  'Open:': [appCommands],
  'See what works:': [
    jobsCommands,
    confidenceCommands,
    spendingCommands,
    libraryCommands,
    outcomesCommands,
    episodesCommands,
    messagesCommand,
  ],
  'Review:': [inboxCommands, diffCommand, proposeCommands, jobEditCommands, guardCommand],
  'Make reflexes:': [candidatesCommands, reflexesCommands],
  'Test and improve:': [evaluationCommands],
  'Go back:': [versionsCommands],
  'Route:': [pluginCommands, routingCommand, reflexStateCommands, routeCommand, decisionCommands],
};

function days(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 100_000) return value;
  throw new InvalidArgumentError('Give a number of days above 0.');
}

export function program(): Command {
  const root = new Command('reflex-desk')
    .description(manifest.description)
    .version(manifest.version)
    .option('--home <dir>', 'the Hermes home (default: as Hermes finds it)')
    .option('--profile <name>', 'the Hermes profile')
    .option('--data <dir>', "the desk's own folder")
    .option('--demo', 'use the sample home')
    .option('--days <n>', 'cover only the last N days', days)
    .option('--json', 'print one JSON value')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    root.commandsGroup(heading);
    for (const add of commands) add(root);
  }
  // Last, since subcommands would inherit it: the root reports an unknown command itself.
  return root.commandsGroup('Help:').allowExcessArguments().helpCommand(true);
}
