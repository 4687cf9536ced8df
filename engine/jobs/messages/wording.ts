import type { JobLoss } from '../../../shared/job-edit.ts';
import { momentOf } from '../../../shared/time.ts';
import type { Home } from '../../../shared/home.ts';
import { INCIDENT_TITLES, type Job } from '../../../shared/job.ts';
import { plural } from '../../../shared/words.ts';
import { inertText } from '../../hermes/send.ts';
import { type IncidentChange, STEADY_HOURS } from './due.ts';

/** Together these keep a message under 2,000 characters. Hermes would cut a longer one, perhaps inside a code span. */
const MOST = { changes: 3, names: 4, name: 40, cause: 200 };

type Standing = Pick<Job, 'id' | 'health'>;

const heading = ({ name }: Home): string =>
  name === 'default' ? 'Reflex Desk' : `Reflex Desk (${inertText(name, MOST.name)})`;

function whyStopped(job: string, standings: Standing[]): string | undefined {
  const health = standings.find(({ id }) => id === job)?.health;
  return health === 'paused' || health === 'removed' ? health : undefined;
}

function namesOf({ incident, jobs }: IncidentChange, standings: Standing[]): string {
  if (incident.jobs.length === 0) return 'chats';
  const names = jobs.slice(0, MOST.names).map((id) => {
    const stopped = whyStopped(id, standings);
    const name = inertText(incident.job_names[incident.jobs.indexOf(id)] ?? id, MOST.name);
    return stopped ? `${name} (${stopped})` : name;
  });
  return names.join(', ') + (jobs.length > MOST.names ? ` and ${jobs.length - MOST.names} more` : '');
}

function paragraph(change: IncidentChange, standings: Standing[]): string {
  const { kind, from, to, runs, cause } = change.incident;
  const span = to ? `${momentOf(from)} to ${momentOf(to)}` : `since ${momentOf(from)}`;
  // A job that no longer runs has not recovered.
  const mark = change.jobs.some((job) => whyStopped(job, standings)) ? '⏹' : '✅';
  return [
    `${to ? `${mark} Incident ended` : '🔴 Incident opened'}: ${namesOf(change, standings)}`,
    `${INCIDENT_TITLES[kind]}, ${span}${runs > 0 ? ` (${plural(runs, 'run')})` : ''}.`,
    ...(cause ? [inertText(cause, MOST.cause)] : []),
    ...(change.flapping
      ? [`It keeps coming back, so its end will be told after ${STEADY_HOURS} hours without trouble.`]
      : []),
  ].join('\n');
}

function lossParagraph(losses: JobLoss[]): string {
  const what = inertText(losses.map(({ subject }) => subject).join(', '), 2 * MOST.name);
  return `🔴 Missing, and will not run: ${what}\nRestore from the inbox, or confirm the removal there.`;
}

/** One message for all that is due. */
export function messageFor(
  due: IncidentChange[],
  losses: JobLoss[],
  standings: Standing[],
  home: Home,
): string {
  const rest = due.slice(MOST.changes);
  const opened = rest.filter(({ incident }) => incident.to === null).length;
  return [
    heading(home),
    ...(losses.length > 0 ? [lossParagraph(losses)] : []),
    ...due.slice(0, MOST.changes).map((change) => paragraph(change, standings)),
    ...(rest.length > 0 ? [`${opened} more opened and ${rest.length - opened} more ended: see Jobs.`] : []),
  ].join('\n\n');
}

export const testMessage = (home: Home): string =>
  `${heading(home)}\n\nThis is a test: messages about incidents can reach you here.`;
