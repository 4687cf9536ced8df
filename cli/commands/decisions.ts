import type { Command } from 'commander';
import { endingText, explain } from '../../shared/explanation.ts';
import { momentOf } from '../../shared/time.ts';
import { indexed, wholeNumber } from '../command.ts';
import { table } from '../terminal.ts';

export function decisionCommands(program: Command): void {
  program
    .command('why [id]')
    .description('explain a recorded decision, by default the latest')
    .action(
      indexed<object, [string | undefined]>(async ({ api }, id) => {
        const json = await api.routing.why({ id });
        return { json, text: explain(json) };
      }),
    );
  program
    .command('decisions')
    .description('list the latest decisions')
    .option('--reflex <name>', 'only those that this reflex fitted')
    .option('--limit <n>', 'how many', wholeNumber(1, 1000), 30)
    .action(
      indexed<{ reflex?: string; limit: number }>(async ({ api, options: { reflex, limit } }) => {
        const json = await api.routing.decisions({ reflex, limit });
        const text = table(
          json,
          [
            { title: 'Id', cell: (row) => row.id },
            { title: 'At', cell: (row) => momentOf(row.at) },
            { title: 'Route', cell: (row) => row.route },
            { title: 'Reflex', cell: (row) => row.reflex },
            { title: 'Result', cell: (row) => row.result?.replace('_', ' ') },
            { title: 'Why', cell: endingText, max: 56 },
            { title: 'Request', cell: (row) => row.request, max: 40 },
          ],
          'No decision has been recorded. `reflex-desk doctor` checks the plugin.',
        );
        return { json, text };
      }),
    );
}
