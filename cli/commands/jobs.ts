import type { Command } from 'commander';
import { momentOf } from '../../shared/time.ts';
import { chosenHome, type LaunchOptions } from '../../engine/app/launch.ts';
import { awaitTick } from '../../engine/hermes/cron-ticker.ts';
import { whyNoJobs } from '../../engine/jobs/standing.ts';
import { INCIDENT_TITLES, type Incident, type Job } from '../../shared/job.ts';
import { windowStart } from '../../shared/time.ts';
import { percent, plural, wholeFigure } from '../../shared/words.ts';
import { indexed } from '../command.ts';
import { type TextColumn, table } from '../terminal.ts';

const STRIP_RUNS = 12;

const timeText = (at: string | null): string | null => at && momentOf(at);

const MARKS: Partial<Record<Job['recent'][number]['status'], string>> = { ok: '.', unknown: '?' };
const stripOf = ({ recent }: Job): string =>
  recent
    .slice(-STRIP_RUNS)
    .map(({ status }) => MARKS[status] ?? 'x')
    .join('');

const JOB_COLUMNS: TextColumn<Job>[] = [
  { title: 'Id', cell: (job) => job.id },
  { title: 'Job', cell: (job) => job.name, max: 30 },
  { title: 'Health', cell: (job) => job.health.replace('_', ' ') },
  { title: 'Last runs', cell: (job) => stripOf(job) || null },
  { title: 'Next run', cell: (job) => timeText(job.next_run_at) },
  { title: 'Runs', cell: (job) => wholeFigure(job.runs), align: 'right' },
  { title: 'Tokens', cell: (job) => wholeFigure(job.total_tokens), align: 'right' },
  {
    title: 'Silent',
    cell: (job) => (job.total_tokens ? percent(job.silent_tokens / job.total_tokens) : null),
    align: 'right',
  },
  {
    title: 'Cost',
    cell: ({ total_cost_usd: cost }) => (cost === null ? null : `$${cost.toFixed(2)}`),
    align: 'right',
  },
];

const INCIDENT_COLUMNS: TextColumn<Incident>[] = [
  { title: 'From', cell: ({ from }) => timeText(from) },
  { title: 'To', cell: ({ to }) => timeText(to) ?? 'open' },
  { title: 'Trouble', cell: ({ kind }) => INCIDENT_TITLES[kind] },
  {
    title: 'Job',
    cell: ({ job_names: names }) => (names.length > 1 ? plural(names.length, 'job') : names[0]),
    max: 30,
  },
  { title: 'Runs', cell: ({ runs }) => wholeFigure(runs), align: 'right' },
  { title: 'Cause', cell: ({ cause }) => cause, max: 80 },
];

const lines = (texts: string[]): string => texts.map((text) => text.replace(/\s+/g, ' ')).join('\n');

export function jobsCommands(program: Command): void {
  program
    .command('jobs')
    .description("show each cron job's health, and what it has cost")
    .action(
      indexed(async ({ api }) => {
        const jobs = await api.jobs.list();
        const notes = [
          ...(await api.jobs.incidents({ open: true })).map(({ summary }) => summary),
          ...jobs.flatMap(({ name, warning }) => (warning ? `${name}: ${warning}.` : [])),
        ];
        const parts = [table(jobs, JOB_COLUMNS, 'This home has no cron jobs.'), lines(notes)];
        return { json: jobs, text: parts.filter(Boolean).join('\n\n') };
      }),
    );

  program
    .command('incidents')
    .description('list the stretches in which a cron job did not do its work')
    .option('--open', 'only those that have not ended')
    .action(
      indexed<{ open?: boolean }>(async ({ api, desk, options: { open, days } }) => {
        const since = windowStart({ days }, desk.now());
        const incidents = (await api.jobs.incidents({ open })).filter(({ to }) => to === null || to >= since);
        return {
          json: incidents,
          text: table(incidents, INCIDENT_COLUMNS, open ? 'No incident is open.' : 'No incidents.'),
        };
      }),
    );

  program
    .command('check')
    .description('exit with 1 if an incident is open or jobs are missing, for an outside monitor')
    .hook('preAction', (check) => awaitTick(chosenHome(check.optsWithGlobals<LaunchOptions>()).path))
    .action(
      indexed(async ({ api, desk }) => {
        const open = await api.jobs.incidents({ open: true });
        const { in_damaged_file, losses } = await api.jobEdits.missing();
        if (open.length === 0 && (whyNoJobs(desk) || in_damaged_file > 0))
          return {
            json: open,
            text: 'No job can be checked.',
            failure: 'Hermes cannot run its jobs either.',
          };
        if (open.length === 0 && losses.length > 0)
          return {
            json: open,
            text: lines(losses.map(({ subject }) => `${subject} went missing, and will not run.`)),
            failure: 'Restore from `reflex-desk inbox`, or confirm the removal there.',
          };
        if (open.length === 0) return { json: open, text: 'No incident is open.' };
        const failure = `${plural(open.length, 'incident is', 'incidents are')} open.`;
        return { json: open, text: lines(open.map(({ summary }) => summary)), failure };
      }),
    );
}
