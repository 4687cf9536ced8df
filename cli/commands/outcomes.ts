import { Argument, type Command, Option } from 'commander';
import type { Client } from '../../engine/api/client.ts';
import {
  type ChangedOutcome,
  type EpisodeFilter,
  type EpisodeRow,
  OutcomeFilter,
} from '../../shared/contract/outcomes.ts';
import { changesInWords, OutcomeKind, outcomeWord } from '../../shared/outcome.ts';
import { patternOf, splitAtMatches, searchTerms } from '../../shared/search.ts';
import { windowStart } from '../../shared/time.ts';
import { plural } from '../../shared/words.ts';
import { indexed, moment, wholeNumber } from '../command.ts';
import { type TextColumn, table } from '../terminal.ts';
import { conversationText } from './conversation.ts';

const PAGE = 5000;

const COLUMNS: TextColumn<EpisodeRow>[] = [
  { title: 'id', cell: ({ id }) => id },
  { title: 'when (UTC)', cell: ({ at }) => at.slice(0, 16).replace('T', ' ') },
  { title: 'outcome', cell: outcomeWord },
  { title: 'skills', cell: ({ skills }) => skills.join(', ') || null, max: 24 },
  { title: 'request', cell: ({ request }) => request, max: 40 },
];
const EVIDENCE: TextColumn<EpisodeRow> = {
  title: 'evidence',
  cell: ({ evidence }) => evidence[0]?.detail,
  max: 70,
};
const CHANGES: TextColumn<ChangedOutcome>[] = [
  { title: 'id', cell: ({ id }) => id },
  { title: 'was', cell: ({ from }) => from },
  { title: 'now', cell: ({ to }) => to },
];

async function allEpisodes(
  api: Client,
  filter: EpisodeFilter,
  most = Number.POSITIVE_INFINITY,
): Promise<EpisodeRow[]> {
  let page = await api.outcomes.list({ filter, limit: Math.min(PAGE, most) });
  const rows = [...page.episodes];
  while (page.next && rows.length < most) {
    page = await api.outcomes.list({ filter, limit: Math.min(PAGE, most - rows.length), after: page.next });
    rows.push(...page.episodes);
  }
  return rows;
}

type ListOptions = Pick<EpisodeFilter, 'skill' | 'outcome' | 'search' | 'model' | 'platform' | 'person'> & {
  cronJob?: string;
  since?: string;
  before?: string;
  limit?: number;
  conversation?: string;
};

const FILTERS = [
  'skill',
  'cronJob',
  'outcome',
  'model',
  'platform',
  'person',
  'since',
  'before',
  'search',
  'limit',
];

/** In place of the evidence: why the search found each row, with the matches in «marks». */
async function matchColumn(api: Client, rows: EpisodeRow[], search: string): Promise<TextColumn<EpisodeRow>> {
  const [lines, pattern] = [
    await api.episodes.matches({ ids: rows.map(({ id }) => id), search }),
    patternOf(searchTerms(search)),
  ];
  const marked = (line: string): string =>
    splitAtMatches(line, pattern)
      .map((piece, n) => (n % 2 ? `«${piece}»` : piece))
      .join('');
  return { title: 'match', cell: ({ id }) => marked(lines[id] ?? ''), max: 70 };
}

function episodesCommand(program: Command): void {
  program
    .command('episodes')
    .description('list episodes with their outcomes and evidence, newest first')
    .option('--skill <name>', 'only those that count for this skill')
    .option('--cron-job <id>', "only this cron job's runs")
    .addOption(
      new Option('--outcome <outcome>', 'only those with this outcome').choices(OutcomeFilter.options),
    )
    .option('--model <name>', 'only those of this model')
    .option('--platform <name>', 'only those on this platform')
    .option('--person <person>', 'only those of "owner", or of PLATFORM:SENDER')
    .option('--since <date>', 'only those from this day (YYYY-MM-DD, UTC) or time on', moment)
    .option('--before <date>', 'only those before this day or time', moment)
    .option('--search <words>', 'only those with all these words or their starts, and "phrases in quotes"')
    .option('--limit <n>', 'at most this many', wholeNumber(1, 10_000_000))
    .addOption(
      new Option(
        '--conversation <id>',
        "print this episode's whole conversation instead, oldest turn first",
      ).conflicts(FILTERS),
    )
    .action(
      indexed<ListOptions>(async ({ api, options }) => {
        if (options.conversation !== undefined) {
          const turns = await api.episodes.conversation({ id: options.conversation });
          return { json: turns, text: conversationText(turns) };
        }
        const { skill, outcome, search, model, platform, person, cronJob: cron_job, days, limit } = options;
        if (search) await api.episodes.completeSearch();
        const { since, before: until } = options;
        const rows = await allEpisodes(
          api,
          { skill, outcome, search, model, platform, person, cron_job, days, since, until },
          limit,
        );
        if (options.json) return { json: rows, text: '' };
        const last = search ? await matchColumn(api, rows, search) : EVIDENCE;
        return { json: rows, text: table(rows, [...COLUMNS, last], 'No episodes match.') };
      }),
    );
}

function verdictCommands(program: Command): void {
  program
    .command('verdict')
    .description("overrule or confirm an episode's outcome")
    .argument('<id>', 'the episode, as `episodes` lists it')
    .addArgument(
      new Argument('<outcome>', 'your verdict; "clear" withdraws it').choices([
        ...OutcomeKind.options,
        'clear',
      ]),
    )
    .option('--reason <text>', 'why, for the audit log')
    .action(
      indexed<{ reason?: string }, [string, OutcomeKind | 'clear']>(async ({ api, options }, id, given) => {
        const outcome = await api.outcomes.verdict({
          id,
          outcome: given === 'clear' ? null : given,
          reason: options.reason,
        });
        const { changed } = outcome;
        const others = changed.length === 0 ? [] : [changesInWords(changed), table(changed, CHANGES, '')];
        return {
          json: { id, ...outcome },
          text: [`${id}: ${outcome.outcome}, judged by the ${outcome.judged_by}.`, ...others].join('\n'),
        };
      }),
    );

  program
    .command('questions')
    .description('list the few episodes whose verdict would change most')
    .action(
      indexed(async ({ api }) => {
        const rows = await api.outcomes.questions();
        return {
          json: rows,
          text: table(
            rows,
            [...COLUMNS, { title: 'why', cell: ({ why }) => why }],
            'No episode needs a verdict.',
          ),
        };
      }),
    );

  program
    .command('weights')
    .description("show the outcome signals' weights, and how your verdicts have moved them")
    .action(
      indexed(async ({ api }) => {
        const report = await api.outcomes.weights();
        const rows = table(
          report.signals,
          [
            { title: 'signal', cell: ({ label }) => label },
            { title: 'default', cell: (signal) => signal.default_weight.toFixed(2), align: 'right' },
            { title: 'now', cell: ({ weight }) => weight.toFixed(2), align: 'right' },
            { title: 'verdicts', cell: ({ episodes }) => episodes.length, align: 'right' },
          ],
          '',
        );
        const agreement = `Of your ${plural(report.verdicts, 'verdict')}, the default weights agree with ${report.agreed_before} and the retuned ones with ${report.agreed_after}.`;
        return { json: report, text: `${rows}\n\n${report.verdicts > 0 ? agreement : 'No verdicts yet.'}` };
      }),
    );
}

export function outcomesCommands(program: Command): void {
  episodesCommand(program);
  verdictCommands(program);
  program
    .command('alerts')
    .description('list what the monitors have noticed')
    .action(
      indexed(async ({ api, desk, options }) => {
        const since = windowStart(options, desk.now());
        const alerts = (await api.app.alerts()).filter(({ at }) => at >= since);
        const columns: TextColumn<(typeof alerts)[number]>[] = [
          { title: 'type', cell: (alert) => alert.alert_type },
          { title: 'subject', cell: ({ subject }) => subject, max: 32 },
          { title: 'message', cell: ({ message }) => message },
        ];
        return { json: alerts, text: table(alerts, columns, 'No alerts.') };
      }),
    );
}
