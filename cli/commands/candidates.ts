import type { Command } from 'commander';
import { type ListedCandidate, type NotOffered, shareWithNoModel } from '../../shared/candidate.ts';
import { percent } from '../../shared/words.ts';
import { indexed } from '../command.ts';
import { type TextColumn, table } from '../terminal.ts';

const CANDIDATES: TextColumn<ListedCandidate>[] = [
  { title: 'id', cell: ({ id }) => id },
  { title: 'name', cell: ({ name }) => name, max: 32 },
  { title: 'job', cell: ({ job_name, cron_job }) => job_name ?? cron_job, max: 28 },
  { title: 'episodes', cell: ({ episodes }) => episodes.length, align: 'right' },
  { title: 'no model', cell: ({ backtest }) => percent(shareWithNoModel(backtest)), align: 'right' },
  { title: 'agreed', cell: ({ backtest }) => `${backtest.agreed}/${backtest.fired}`, align: 'right' },
  { title: 'back-test', cell: ({ backtest }) => backtest.gate },
  {
    title: 'tokens saved/month',
    cell: (row) => row.tokens_saved_per_month.toLocaleString('en'),
    align: 'right',
  },
];

const NOT_OFFERED: TextColumn<NotOffered>[] = [
  { title: 'episode', cell: ({ episodes }) => episodes.at(-1) ?? null },
  { title: 'request', cell: ({ request }) => request, max: 40 },
  { title: 'episodes', cell: ({ count }) => count, align: 'right' },
  { title: 'why', cell: ({ reason }) => reason.detail },
];

export function candidatesCommands(program: Command): void {
  program
    .command('candidates')
    .description('repeated successes that could become reflexes, by the tokens they would save')
    .option('--not-offered', 'list instead the frequent patterns that gave no candidate, and why')
    .action(
      indexed<{ notOffered?: boolean }>(async ({ api, options }) => {
        if (options.notOffered) {
          const json = await api.candidates.notOffered();
          return { json, text: table(json, NOT_OFFERED, 'No frequent pattern was skipped.') };
        }
        const json = await api.candidates.list({ days: options.days });
        const none =
          'No candidates: nothing has succeeded three times in the same way. `candidates --not-offered` says why.';
        const fails = ({ backtest }: ListedCandidate): number => Number(backtest.gate === 'failed');
        return {
          json,
          text: table(
            json.toSorted((a, b) => fails(a) - fails(b)),
            CANDIDATES,
            none,
          ),
        };
      }),
    );
}
