import type { Command } from 'commander';
import { dayOf } from '../../shared/time.ts';
import { immediate, indexed } from '../command.ts';
import { table } from '../terminal.ts';

export function valueCommands(reflex: Command): void {
  reflex
    .command('values <name>')
    .description('list the values that its slots have learned')
    .action(
      indexed<object, [string]>(async ({ api }, name) => {
        const json = await api.values.list({ name });
        const text = table(
          json,
          [
            { title: 'Slot', cell: (row) => row.slot },
            { title: 'Value', cell: (row) => row.value },
            { title: 'Person', cell: (row) => row.person },
            { title: 'Learned', cell: (row) => dayOf(row.at) },
            { title: 'Episode', cell: (row) => row.episode_id },
          ],
          'It has learned no value beyond those in its file.',
        );
        return { json, text };
      }),
    );
  reflex
    .command('remove-value <name> <value>')
    .description('remove a learned value, so that the model takes the next request with it')
    .option('--slot <name>', 'only from this slot')
    .action(
      immediate<{ slot?: string }, [string, string]>(async ({ api, options }, name, value) => ({
        json: await api.values.remove({ name, value, slot: options.slot }),
        text: `Removed. The next request with "${value}" goes to the model.`,
      })),
    );
}
