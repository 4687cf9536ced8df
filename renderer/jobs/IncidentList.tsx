import { formatDistanceStrict } from 'date-fns/formatDistanceStrict';
import { CircleAlert, CircleCheck } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { type Incident, INCIDENT_TITLES } from '../../shared/job.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { useNow } from '../ui/clock.ts';
import { Badge } from '../ui/controls.tsx';
import { dateTime } from '../ui/format.tsx';
import { Rows } from '../ui/Rows.tsx';
import './jobs.css';
import { runsLink } from './runs-link.ts';

const MOST_NAMED = 5;

function Jobs({ incident: { jobs, job_names } }: { incident: Incident }): ReactNode {
  const more = job_names.slice(MOST_NAMED);
  return (
    <>
      {jobs.length === 0 && 'Chats'}
      {jobs.slice(0, MOST_NAMED).map((id, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          <Link href={links.cronJob(id)}>{job_names[index] ?? id}</Link>
        </Fragment>
      ))}
      {more.length > 0 && <span title={more.join(', ')}> and {more.length} more</span>}
    </>
  );
}

function IncidentRow({ incident, job }: { incident: Incident; job?: string }): ReactNode {
  const { kind, jobs, from, to, runs, chats, cause, episode_id } = incident;
  const only = job ?? (jobs.length === 1 ? jobs[0] : undefined);
  // An outage stays open until the last of its jobs has had a good run.
  const isOver = to !== null || (job !== undefined && !incident.open_jobs.includes(job));
  const lasted = useNow(() => formatDistanceStrict(from, to ?? new Date()));
  const facts = [
    to ? `${dateTime(from)} to ${dateTime(to)}` : `Since ${dateTime(from)}`,
    lasted,
    runs > 0 && plural(runs, 'bad run'),
    !to &&
      jobs.length > incident.open_jobs.length &&
      `still open for ${plural(incident.open_jobs.length, 'job')}`,
    chats > 0 && plural(chats, 'unanswered chat turn'),
  ];
  return (
    <>
      <span className="incident-state">
        <Badge tone={isOver ? 'neutral' : 'bad'}>
          {isOver ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />}
          {isOver ? 'ended' : 'open'}
        </Badge>
      </span>
      <div className="grow">
        <p>
          <strong>{INCIDENT_TITLES[kind]}</strong>
          {(!job || jobs.length > 1) && (
            <>
              : <Jobs incident={incident} />
            </>
          )}
        </p>
        <div className="incident-cause" title={cause}>
          {cause}
        </div>
        <div className="muted small">{facts.filter(Boolean).join(' · ')}</div>
      </div>
      {runs > 0 && only ? (
        <Link href={runsLink(only, { show: 'bad', since: from, until: to ?? undefined })}>See the runs</Link>
      ) : (
        episode_id && <Link href={links.episode(episode_id)}>See the latest</Link>
      )}
    </>
  );
}

/** `job` is the one whose page this is. */
export function IncidentList(props: { incidents: Incident[]; most: number; job?: string }): ReactNode {
  return (
    <div className="incidents">
      <Rows items={props.incidents} itemKey={({ id }) => id} most={props.most}>
        {(incident) => <IncidentRow incident={incident} job={props.job} />}
      </Rows>
    </div>
  );
}
