import { type Command, Option } from 'commander';
import type { CronRow, SkillRow, Suggestion, TrackRecord } from '../../shared/record.ts';
import { dayOf } from '../../shared/time.ts';
import { percent } from '../../shared/words.ts';
import { indexed } from '../command.ts';
import { type TextColumn, table } from '../terminal.ts';

const FIGURES: TextColumn<TrackRecord>[] = [
  { title: 'Uses', cell: (row) => row.use_count, align: 'right' },
  { title: 'Success', cell: (row) => row.success_count, align: 'right' },
  { title: 'Failure', cell: (row) => row.failure_count, align: 'right' },
  { title: 'Unknown', cell: (row) => row.unknown_count, align: 'right' },
  { title: 'Confidence', cell: (row) => percent(row.confidence_score), align: 'right' },
  {
    title: 'Range',
    cell: (row) =>
      row.confidence_low === null ? null : `${percent(row.confidence_low)}-${percent(row.confidence_high)}`,
  },
];

function listed(title: string, lines: string[]): string[] {
  return lines.length === 0
    ? []
    : [[title, ...lines.map((line) => `  ${line.replace(/\s+/g, ' ')}`)].join('\n')];
}

function insightsText(skills: SkillRow[], cron_jobs: CronRow[], suggestions: Suggestion[]): string {
  const name: TextColumn<TrackRecord> = { title: 'Skill', cell: (row) => row.name, max: 32 };
  const notes = (skill: SkillRow): string =>
    [
      skill.failing && 'failing',
      skill.path === null && !skill.by_plugin && 'not installed',
      ...skill.flags.map((flag) => flag.code.replace('_', ' ')),
    ]
      .filter(Boolean)
      .join(', ');
  return [
    table(
      skills,
      [
        name,
        { title: 'Tier', cell: (skill) => skill.tier },
        ...FIGURES,
        { title: 'Last used', cell: (skill) => skill.last_loaded_at && dayOf(skill.last_loaded_at) },
        { title: 'Notes', cell: notes },
      ],
      'This home has no skills.',
    ),
    table(
      cron_jobs,
      [
        { ...name, title: 'Cron job' },
        ...FIGURES,
        { title: 'Last used', cell: (job) => job.last_used_at && dayOf(job.last_used_at) },
        { title: 'Hermes says', cell: (job) => job.hermes_status },
      ],
      '',
    ),
    ...listed(
      'Failing',
      [...skills, ...cron_jobs].flatMap((row) => (row.failing ? `${row.name} ${row.failing}.` : [])),
    ),
    ...listed(
      'Suggestions',
      suggestions.map(
        ({ id, message, skill, improve }) => `${message} (${improve ? `reflex-desk improve ${skill}` : id})`,
      ),
    ),
    suggestions.some(({ improve }) => !improve) && 'Put one in the inbox with: reflex-desk suggestion ID',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function confidenceCommands(program: Command): void {
  program
    .command('insights')
    .description('show how well each skill and cron job works')
    .action(
      indexed(async ({ api, options }) => {
        const window = { days: options.days };
        if (options.json) return { json: await api.confidence.insights(window), text: '' };
        const { skills } = await api.confidence.records(window);
        const cron_jobs = await api.confidence.jobRecords(window);
        return { json: null, text: insightsText(skills, cron_jobs, await api.confidence.suggestions()) };
      }),
    );

  program
    .command('suggestion <id>')
    .description('put what a suggestion from `insights` asks for in the inbox')
    .action(
      indexed(async ({ api }, id: string) => {
        const proposed = await api.confidence.actOn({ suggestion: id });
        return {
          json: proposed,
          text: `It waits in the inbox. Read it with: reflex-desk diff ${proposed.proposal_id}`,
        };
      }),
    );

  program
    .command('export')
    .description("print the skills' records as CSV or JSON")
    .addOption(new Option('--format <format>', 'what to print').choices(['csv', 'json']).default('csv'))
    .option('--cron', 'the cron jobs instead of the skills')
    .action(
      indexed<{ format: 'csv' | 'json'; cron?: boolean }>(
        async ({ api, options: { json, format, cron, days } }) => {
          const { text } = await api.confidence.exportRecords({
            format: json ? 'json' : format,
            of: cron ? 'cron' : 'skills',
            days,
          });
          return { json: json && JSON.parse(text), text: text.trimEnd() };
        },
      ),
    );

  program
    .command('card <skill>')
    .description("print a skill's reliability card, which holds no transcript text")
    .action(
      indexed(async ({ api, options: { json } }, skill: string) => {
        const { text } = await api.confidence.card({ skill, format: json ? 'json' : 'markdown' });
        return { json: json && JSON.parse(text), text: text.trimEnd() };
      }),
    );
}
