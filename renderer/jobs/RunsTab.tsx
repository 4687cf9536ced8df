import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { format } from 'date-fns/format';
import { X, Zap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { z } from 'zod';
import type { JobDetail } from '../../shared/contract/jobs.ts';
import type { ReportedRun } from '../../shared/job.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Badge, Button, Segmented } from '../ui/controls.tsx';
import { count, dateTime, duration } from '../ui/format.tsx';
import { Empty, Loading, Notice } from '../ui/layout.tsx';
import { useLinkChoice, useLinkQuery } from '../ui/tab.ts';
import { type Column, Table } from '../ui/Table.tsx';
import { RunBadge } from './marks.tsx';
import { RunDialog } from './RunDialog.tsx';
import { wholeDay } from './runs-link.ts';
import { JobTimeline } from './JobTimeline.tsx';

const PAGE = 100;
const SHOWN = [
  { id: 'all', label: 'All' },
  { id: 'bad', label: 'Went wrong' },
  { id: 'reported', label: 'Reported' },
  { id: 'silent', label: 'Nothing to say' },
] as const;

const columns = (onOutput: (run: ReportedRun) => void): Column<ReportedRun>[] => [
  {
    title: 'When',
    width: 176,
    cell: (run) =>
      run.episode_id ? (
        <Link href={links.episode(run.episode_id)}>{dateTime(run.at)}</Link>
      ) : (
        <button type="button" className="run-link" onClick={() => onOutput(run)}>
          {dateTime(run.at)}
        </button>
      ),
  },
  { title: 'Result', width: 146, cell: (run) => <RunBadge run={run} /> },
  {
    title: 'Cause or report',
    cell: ({ cause, report, by_reflex }) => (
      <span title={cause ?? report ?? undefined}>
        {by_reflex && (
          <Badge tone="accent">
            <Zap aria-hidden />
            reflex
          </Badge>
        )}{' '}
        {cause ?? report}
      </span>
    ),
  },
  { title: 'Took', width: 72, align: 'right', cell: (run) => duration(run.duration_ms) },
  { title: 'Tokens', width: 84, align: 'right', cell: (run) => count(run.tokens && Math.round(run.tokens)) },
];

/** A link may hold anything. */
const timeIn = (text: string | null): string | undefined => z.iso.datetime().safeParse(text).data;

export function RunsTab({ detail }: { detail: JobDetail }): ReactNode {
  const { id } = detail.job;
  const [params, changeLink] = useLinkQuery();
  const [show, setShow] = useLinkChoice(
    'show',
    SHOWN.map((each) => each.id),
    'all',
  );
  const [since, until] = [timeIn(params.get('since')), timeIn(params.get('until'))];
  const [opened, setOpened] = useState<ReportedRun>();
  const query = useInfiniteQuery(
    api.jobs.runs.infiniteOptions({
      input: (offset: number) => ({ id, show, since, until, offset, limit: PAGE }),
      initialPageParam: 0,
      getNextPageParam: ({ total }, _pages, offset) => (offset + PAGE < total ? offset + PAGE : undefined),
      placeholderData: keepPreviousData,
    }),
  );
  // A run that comes between two pages pushes another into both.
  const runs = [
    ...new Map(query.data?.pages.flatMap((page) => page.runs).map((run) => [run.id, run])).values(),
  ];
  const canLoad = query.hasNextPage && !query.isFetching && !query.error;
  const day = since ? format(since, 'yyyy-MM-dd') : '';
  const isOneDay = since !== undefined && wholeDay(day).since === since && wholeDay(day).until === until;
  const chooseDay = (chosen: string): void =>
    changeLink(/^\d{4}-/.test(chosen) ? wholeDay(chosen) : { since: undefined, until: undefined });

  return (
    <>
      <div className="job-runs-timeline">
        <JobTimeline detail={detail} chosen={{ since, until }} onDay={chooseDay} />
      </div>
      <div className="toolbar">
        <Segmented label="Show" value={show} options={[...SHOWN]} onChange={setShow} />
        {since && !isOneDay ? (
          <span>{until ? `${dateTime(since)} to ${dateTime(until)}` : `Since ${dateTime(since)}`}</span>
        ) : (
          <input
            type="date"
            aria-label="Day"
            max="9999-12-30"
            value={day}
            onChange={({ target }) => chooseDay(target.value)}
          />
        )}
        {since && (
          <Button variant="quiet" icon={X} aria-label="Show all days" onClick={() => chooseDay('')} />
        )}
        <span className="grow" />
        <span className="muted" role="status">
          {query.data && plural(query.data.pages[0]?.total ?? 0, 'run')}
        </span>
      </div>
      {query.error && <Notice tone="bad">{query.error.message}</Notice>}
      {query.isPending ? (
        <Loading />
      ) : runs.length === 0 ? (
        <Empty title={detail.job.runs === 0 ? 'It has not run yet' : 'No run fits'} />
      ) : (
        <Table
          key={`${show} ${since}`}
          fill
          label="Runs"
          noun="run"
          rows={runs}
          columns={columns(setOpened)}
          rowKey={(run) => run.id}
          onRow={(run) => (run.episode_id ? navigate(links.episode(run.episode_id)) : setOpened(run))}
          onEnd={() => void (canLoad && query.fetchNextPage())}
        />
      )}
      {opened && <RunDialog job={id} run={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
