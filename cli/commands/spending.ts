import { type Command, Option } from 'commander';
import { type Group, TrendGroup } from '../../shared/trend.ts';
import type { Waste } from '../../shared/waste.ts';
import { dollars, percent, plural } from '../../shared/words.ts';
import { indexed, moment } from '../command.ts';
import { table } from '../terminal.ts';

interface UsageOptions {
  by: TrendGroup;
  sort: 'tokens' | 'cost';
  since?: string;
  before?: string;
}

const rowOf = ({ key, label, total }: Group) => ({
  id: key,
  name: label,
  episodes: total.episodes,
  unanswered: total.unanswered,
  calls: total.api_calls,
  tokens: total.tokens,
  cost_usd: total.cost_usd,
});

function wasteText({ job_name, tokens, cost_usd, message, remedy }: Waste): string {
  const size = `about ${plural(tokens, 'token')}${cost_usd ? ` (${dollars(cost_usd)})` : ''} in the last 30 days`;
  return [`${job_name}: ${size}`, message, remedy].map((line) => line.replace(/\s+/g, ' ')).join('\n  ');
}

export function spendingCommands(program: Command): void {
  program
    .command('usage')
    .description('total the tokens and cost, the dearest first')
    .addOption(
      new Option('--by <group>', 'what to total by')
        .choices(TrendGroup.exclude(['none']).options)
        .default('job'),
    )
    .addOption(
      new Option('--sort <measure>', 'what to rank by').choices(['tokens', 'cost']).default('tokens'),
    )
    .option('--since <date>', 'from this day (YYYY-MM-DD, UTC) or time on', moment)
    .option('--before <date>', 'before this day or time', moment)
    .action(
      indexed<UsageOptions>(async ({ api, options: { by, sort, days, since, before } }) => {
        const { groups, total } = await api.confidence.trend({
          by,
          measure: sort,
          days,
          since,
          until: before,
        });
        const rows = groups.map(rowOf);
        const field = sort === 'cost' ? 'cost_usd' : sort;
        const whole = total?.[field];
        const text = table(
          rows,
          [
            { title: by, cell: (row) => row.name, max: 40 },
            {
              title: 'Share',
              cell: (row) => percent(whole ? (row[field] ?? 0) / whole : null),
              align: 'right',
            },
            { title: 'Episodes', cell: (row) => row.episodes, align: 'right' },
            { title: 'Unanswered', cell: (row) => row.unanswered, align: 'right' },
            { title: 'Calls', cell: (row) => row.calls, align: 'right' },
            { title: 'Tokens', cell: (row) => row.tokens?.toLocaleString('en'), align: 'right' },
            { title: 'Cost', cell: (row) => dollars(row.cost_usd), align: 'right' },
          ],
          'Nothing was used on these dates.',
        );
        return { json: rows, text };
      }),
    );

  program
    .command('waste')
    .description('name what jobs spend tokens on for nothing, each with its remedy')
    .action(
      indexed(async ({ api }) => {
        const found = await api.spending.waste();
        return { json: found, text: found.map(wasteText).join('\n\n') || 'No waste was found.' };
      }),
    );
}
