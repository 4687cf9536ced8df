import { momentOf } from '../../../shared/time.ts';
import type { Home } from '../../../shared/home.ts';
import { INCIDENT_TITLES, type Job } from '../../../shared/job.ts';
import { plural } from '../../../shared/words.ts';
import { quoted } from '../../hermes/send.ts';
import { type IncidentChange, STEADY_HOURS } from './due.ts';

/** Together these keep a message under 2,000 characters. Hermes would cut a longer one, perhaps inside a code span. */
const MOST = { changes: 3, names: 4, name: 40, cause: 200 };

type Standing = Pick<Job, 'id' | 'health'>;

const heading = ({ name }: Home): string =>
  name === 'default' ? 'Reflex Desk' : `Reflex Desk (${quoted(name, MOST.name)})`;

function namesOf({ incident, jobs }: IncidentChange, standings: Standing[]): string {
  if (incident.jobs.length === 0) return 'chats';
  const names = jobs.slice(0, MOST.names).map((id) => {
    const health = standings.find((job) => job.id === id)?.health;
    const name = quoted(incident.job_names[incident.jobs.indexOf(id)] ?? id, MOST.name);
    return health === 'paused' || health === 'removed' ? `${name} (${health})` : name;
  });
  return names.join(', ') + (jobs.length > MOST.names ? ` and ${jobs.length - MOST.names} more` : '');
}

function paragraph(change: IncidentChange, standings: Standing[]): string {
  const { kind, from, to, runs, cause } = change.incident;
  const span = to ? `${momentOf(from)} to ${momentOf(to)}` : `since ${momentOf(from)}`;
  return [
    `${to ? '✅ Incident ended' : '🔴 Incident opened'}: ${namesOf(change, standings)}`,
    `${INCIDENT_TITLES[kind]}, ${span}${runs > 0 ? ` (${plural(runs, 'run')})` : ''}.`,
    ...(cause ? [quoted(cause, MOST.cause)] : []),
    ...(change.flapping
      ? [`It keeps coming back, so its end will be told after ${STEADY_HOURS} hours without trouble.`]
      : []),
  ].join('\n');
}

/** One message for all that is due. */
export function messageFor(due: IncidentChange[], standings: Standing[], home: Home): string {
  const rest = due.slice(MOST.changes);
  const opened = rest.filter(({ incident }) => incident.to === null).length;
  return [
    heading(home),
    ...due.slice(0, MOST.changes).map((change) => paragraph(change, standings)),
    ...(rest.length > 0 ? [`${opened} more opened and ${rest.length - opened} more ended: see Jobs.`] : []),
  ].join('\n\n');
}

export const testMessage = (home: Home): string =>
  `${heading(home)}\n\nThis is a test: messages about incidents can reach you here.`;
