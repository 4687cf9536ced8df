import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Job } from '../../shared/job.ts';
import { links } from '../../shared/links.ts';
import { dollars, percent, plural } from '../../shared/words.ts';
import { navigate } from '../shell/location.ts';
import { count, When } from '../ui/format.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { useIsWide } from '../ui/wide.ts';
import { HealthBadge, healthLook, NextRun, RunStrip, silentTokenShare } from './marks.tsx';

const COLUMNS: (Column<Job> & { lesser?: true })[] = [
  {
    title: 'Job',
    sortBy: (job) => job.name,
    cell: (job) => (
      <Link href={links.cronJob(job.id)} className="job-name" title={job.name}>
        {job.name}
      </Link>
    ),
  },
  {
    title: 'Health',
    width: 112,
    sortBy: (job) => ['bad', 'warn', 'good', 'neutral'].indexOf(healthLook(job).tone),
    cell: (job) => <HealthBadge job={job} />,
  },
  { title: 'Recent runs', width: 136, cell: (job) => <RunStrip runs={job.recent} /> },
  {
    title: 'Schedule',
    width: 124,
    lesser: true,
    cell: ({ schedule }) => <code title={schedule ?? undefined}>{schedule ?? '–'}</code>,
  },
  {
    title: 'Last run',
    width: 96,
    lesser: true,
    sortBy: (job) => job.last_run_at,
    cell: (job) => <When at={job.last_run_at} />,
  },
  { title: 'Next run', width: 84, sortBy: (job) => job.next_run_at, cell: (job) => <NextRun job={job} /> },
  {
    title: 'Runs',
    width: 66,
    align: 'right',
    lesser: true,
    sortBy: (job) => job.runs,
    cell: (job) => count(job.runs),
  },
  {
    title: 'Tokens',
    width: 76,
    align: 'right',
    sortBy: (job) => job.total_tokens,
    cell: (job) =>
      job.script_only && job.total_tokens === 0 ? (
        <span className="muted">no model</span>
      ) : (
        count(job.total_tokens)
      ),
  },
  {
    title: 'Cost',
    width: 76,
    align: 'right',
    sortBy: (job) => job.total_cost_usd,
    cell: ({ total_cost_usd: cost, total_calls }) =>
      cost === null && total_calls === 0 ? '–' : dollars(cost),
  },
  {
    title: 'Spent on silence',
    width: 140,
    align: 'right',
    sortBy: silentTokenShare,
    cell: (job) => (
      <span
        title={`${count(job.silent_tokens)} tokens went on ${plural(job.silent_runs, 'run')} with nothing to say`}
      >
        {percent(silentTokenShare(job))}
      </span>
    ),
  },
];

export function JobTable({ jobs }: { jobs: Job[] }): ReactNode {
  const wide = useIsWide();
  return (
    <Table
      fill
      label="Jobs"
      noun="job"
      rows={jobs}
      columns={COLUMNS.filter(({ lesser }) => wide || !lesser)}
      rowKey={(job) => job.id}
      onRow={(job) => navigate(links.cronJob(job.id))}
    />
  );
}
