import {
  Check,
  CircleAlert,
  CircleHelp,
  ClockAlert,
  type LucideIcon,
  Minus,
  Pause,
  Trash2,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { type Health, INCIDENT_TITLES, isTrouble, type Job, type JobRun } from '../../shared/job.ts';
import { plural } from '../../shared/words.ts';
import { useNow } from '../ui/clock.ts';
import { Badge, type Tone } from '../ui/controls.tsx';
import { dateTime, When } from '../ui/format.tsx';
import './jobs.css';

interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

const HEALTH: Record<Health, Look> = {
  healthy: { label: 'healthy', tone: 'good', icon: Check },
  failing: { label: 'failing', tone: 'bad', icon: CircleAlert },
  not_running: { label: 'not running', tone: 'bad', icon: ClockAlert },
  paused: { label: 'paused', tone: 'neutral', icon: Pause },
  removed: { label: 'removed', tone: 'neutral', icon: Trash2 },
};

export function healthLook({ health, warning, runs }: Job): Look {
  if (health !== 'healthy') return HEALTH[health];
  if (warning) return { label: 'warning', tone: 'warn', icon: TriangleAlert };
  return runs === 0 ? { label: 'no run yet', tone: 'neutral', icon: Minus } : HEALTH.healthy;
}

function Mark({
  look: { label, tone, icon: Icon },
  title,
}: {
  look: Look;
  title?: string | null;
}): ReactNode {
  return (
    <Badge tone={tone} title={title ?? undefined}>
      <Icon aria-hidden />
      {label}
    </Badge>
  );
}

export function HealthBadge({ job }: { job: Job }): ReactNode {
  return <Mark look={healthLook(job)} title={job.cause ?? job.warning} />;
}

type Run = Pick<JobRun, 'status' | 'silent'>;
type RunKind = 'bad' | 'reported' | 'silent' | 'unknown';

const RUNS: Record<RunKind, Look> = {
  reported: { label: 'Reported', tone: 'good', icon: Check },
  silent: { label: 'Nothing to say', tone: 'neutral', icon: Minus },
  bad: { label: 'Went wrong', tone: 'bad', icon: CircleAlert },
  unknown: { label: 'Unknown', tone: 'neutral', icon: CircleHelp },
};

function kindOf({ status, silent }: Run): RunKind {
  if (status === 'ok') return silent ? 'silent' : 'reported';
  return isTrouble(status) ? 'bad' : 'unknown';
}

/** An incident's title speaks of many runs. */
const OF_ONE_RUN = {
  ...INCIDENT_TITLES,
  error: 'Failed',
  script_error: 'Script failed',
  no_reply: 'No answer',
  idle: 'Skipped its work',
};

function runLook(run: Run): Look {
  const look = RUNS[kindOf(run)];
  return isTrouble(run.status) ? { ...look, label: OF_ONE_RUN[run.status] } : look;
}

export function RunBadge({ run }: { run: Run }): ReactNode {
  return <Mark look={runLook(run)} />;
}

const STRIP_RUNS = 24;

/** The latest runs, oldest first. Each kind has its own height or outline. */
export function RunStrip({ runs }: { runs: Job['recent'] }): ReactNode {
  const shown = runs.slice(-STRIP_RUNS);
  const last = shown.at(-1);
  if (!last) return null;
  const bad = shown.filter(({ status }) => isTrouble(status)).length;
  const label = `${bad} of the last ${plural(shown.length, 'run')} went wrong. The latest: ${runLook(last).label}`;
  return (
    <span className="run-strip" role="img" aria-label={label}>
      {shown.map((run) => (
        <span key={run.id} data-run={kindOf(run)} title={`${dateTime(run.at)}: ${runLook(run).label}`} />
      ))}
    </span>
  );
}

export function StripLegend(): ReactNode {
  return Object.entries(RUNS).map(([kind, { label }]) => (
    <span key={kind} className="row run-key">
      <span className="run-strip" aria-hidden>
        <span data-run={kind} />
      </span>
      {label}
    </span>
  ));
}

export function NextRun({ job: { next_run_at: at, health } }: { job: Job }): ReactNode {
  const standing = useNow(() => (at !== null && Date.parse(at) > Date.now() + 60_000 ? 'ahead' : 'due'));
  if (at === null) return <span className="muted">–</span>;
  if (health !== 'not_running' && standing === 'ahead') return <When at={at} />;
  return (
    <time dateTime={at} title={dateTime(at)} className={health === 'not_running' ? 'bad' : undefined}>
      {health === 'not_running' ? 'overdue' : 'due now'}
    </time>
  );
}

/** The part of a job's tokens that went on runs with nothing to say. */
export function silentTokenShare(job: Pick<Job, 'silent_tokens' | 'total_tokens'>): number | null {
  return job.total_tokens > 0 ? job.silent_tokens / job.total_tokens : null;
}
