import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { JobDetail } from '../../shared/contract/jobs.ts';
import { isTrouble, type Job } from '../../shared/job.ts';
import { links } from '../../shared/links.ts';
import { dollars, percent, plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { StateBadge } from '../decisions/marks.tsx';
import { navigate } from '../shell/location.ts';
import { count, dateTime, When } from '../ui/format.tsx';
import { Loaded, Notice, Section, Stat } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';
import { Rows } from '../ui/Rows.tsx';
import { WasteList } from '../usage/WasteList.tsx';
import { IncidentList } from './IncidentList.tsx';
import { NextRun, RunBadge, RunStrip, silentTokenShare } from './marks.tsx';
import { runsLink, wholeDay } from './runs-link.ts';
import { JobTimeline } from './JobTimeline.tsx';

function Figures({ job }: { job: Job }): ReactNode {
  const { id, runs, bad_runs, silent_runs, total_cost_usd: cost } = job;
  return (
    <div className="stats">
      <Stat
        label="Last run"
        value={<When at={job.last_run_at} />}
        note={<RunStrip runs={job.recent} />}
        link={runsLink(id)}
      />
      <Stat label="Next run" value={<NextRun job={job} />} note={job.schedule} />
      <Stat
        label="Went wrong"
        value={count(bad_runs)}
        note={`of ${plural(runs, 'run')}`}
        link={runsLink(id, { show: 'bad' })}
      />
      <Stat
        label="Tokens"
        value={count(job.total_tokens)}
        note={cost === null ? plural(job.total_calls, 'model call') : dollars(cost)}
      />
      <Stat
        label="Spent on silence"
        value={percent(silentTokenShare(job))}
        note={plural(silent_runs, 'silent run')}
        link={runsLink(id, { show: 'silent' })}
      />
    </div>
  );
}

function Reports({ id }: { id: string }): ReactNode {
  const page = useQuery(api.jobs.runs.queryOptions({ input: { id, show: 'reported', limit: 3 } })).data;
  if (!page) return null;
  return (
    <Section
      title="Latest reports"
      hint={page.total === 0 && 'It has had nothing to say.'}
      actions={
        page.total > 0 && <Link href={runsLink(id, { show: 'reported' })}>All {count(page.total)}</Link>
      }
    >
      {page.total > 0 && (
        <Rows items={page.runs} itemKey={(run) => run.id} most={3}>
          {(run) => (
            <>
              <span className="grow job-report">{run.report}</span>
              {run.status !== 'ok' && <RunBadge run={run} />}
              <Link
                href={run.episode_id ? links.episode(run.episode_id) : runsLink(id, { show: 'reported' })}
              >
                <When at={run.at} />
              </Link>
            </>
          )}
        </Rows>
      )}
    </Section>
  );
}

function Reflex({ id }: { id: string }): ReactNode {
  const query = useQuery(api.jobPage.reflex.queryOptions({ input: { id } }));
  return (
    <Section title="Reflex">
      <div className="card row">
        <Loaded query={query}>
          {(reflex) => (
            <>
              {reflex.status === 'approved' && (
                <>
                  <Link href={links.reflex(reflex.name)}>{reflex.name}</Link>
                  <StateBadge state={reflex.state} />
                </>
              )}
              <p className="grow">
                {reflex.status === 'none' && 'It has none. '}
                <Prose text={reflex.detail} />
                {reflex.status === 'offered' &&
                  reflex.tokens_saved_per_month > 0 &&
                  ` It would save about ${count(Math.round(reflex.tokens_saved_per_month))} tokens a month.`}
              </p>
              {reflex.status === 'offered' && (
                <Link href={links.proposal(reflex.proposal_id)}>Review it</Link>
              )}
            </>
          )}
        </Loaded>
      </div>
    </Section>
  );
}

function Definition({ id }: { id: string }): ReactNode {
  const job = useQuery(api.confidence.cronJob.queryOptions({ input: { id } })).data?.job;
  const facts: [string, ReactNode][] = [
    ['Prompt', job?.prompt && <span className="job-prompt">{job.prompt}</span>],
    [
      'Skills',
      job?.skills[0] &&
        job.skills.map((name, index) => (
          <Fragment key={name}>
            {index > 0 && ', '}
            <Link href={links.skill(name)}>{name}</Link>
          </Fragment>
        )),
    ],
    ['Hermes says', job?.hermes_status],
    ['Id', <code key="id">{id}</code>],
  ];
  return (
    <Section title="Definition">
      <dl className="facts card">
        {facts
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </Section>
  );
}

function Standing({ job: { id, health, since, cause, warning, incident, recent } }: { job: Job }): ReactNode {
  const hermesSays = useQuery(api.confidence.cronJob.queryOptions({ input: { id } })).data?.job.hermes_status;
  if (incident && isTrouble(recent.at(-1)?.status ?? 'ok') && hermesSays === 'ok')
    return <Notice tone="warn">Hermes reports its last run as “ok” all the same.</Notice>;
  if (warning) return <Notice tone="warn">{warning}.</Notice>;
  if (health === 'removed')
    return <Notice>This job has been removed from Hermes. Its history is kept.</Notice>;
  if (health !== 'paused') return null;
  return (
    <Notice>
      Paused{since && ` since ${dateTime(since)}`}. {cause}
    </Notice>
  );
}

export function SummaryTab({ detail }: { detail: JobDetail }): ReactNode {
  const { job, incidents } = detail;
  const { id } = job;
  const isOpen = ({ to, open_jobs }: (typeof incidents)[number]): boolean => !to && open_jobs.includes(id);
  const [open, past] = [incidents.filter(isOpen), incidents.filter((each) => !isOpen(each))];
  return (
    <>
      <div className="stack job-standing">
        {open.length > 0 && <IncidentList incidents={open} most={3} job={id} />}
        <Standing job={job} />
      </div>
      <Figures job={job} />
      {job.runs > 0 && (
        <Section title="Runs by day" hint="Click a day for its runs.">
          <div className="card">
            <JobTimeline detail={detail} onDay={(day) => navigate(runsLink(id, wholeDay(day)))} />
          </div>
        </Section>
      )}
      {job.runs > 0 && <Reports id={id} />}
      <Reflex id={id} />
      <WasteList job={id} />
      {past.length > 0 && (
        <Section title="Past incidents">
          <IncidentList incidents={past} most={3} job={id} />
        </Section>
      )}
      <Definition id={id} />
    </>
  );
}
