import type { Alert } from '../../shared/alert.ts';
import type { Incident } from '../../shared/job.ts';
import { links } from '../../shared/links.ts';
import { DAY_MS } from '../../shared/time.ts';
import { jobNames } from '../episodes/job-names.ts';
import type { CronJob } from '../hermes/cron.ts';
import { namedTimeZone } from '../hermes/time-zone.ts';
import { causeLine } from '../outcomes/cause-line.ts';
import { UNANSWERED } from '../outcomes/listing.ts';
import { replaceAlerts } from '../store/alerts.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { shortHash } from '../text/short-hash.ts';
import { timeOf } from '../confidence/use.ts';
import { type ModelAnswered, type IncidentGroup, grouped, incidentOf } from './incidents.ts';
import { judgeRuns, unjudgedJobs } from './judge-runs.ts';
import { noteOverdueJobs } from './lapses.ts';
import { listIncidents } from './listing.ts';
import { modelErrorOf } from './records/model-errors.ts';
import { isActive, keepJobs, knownJobs, lacksJobList } from './standing.ts';
import type { Stretch } from './stretches.ts';
import { basisOf, summariseJob } from './summary.ts';

type Jobs = ReadonlyMap<string, CronJob>;

const CURSOR = 'jobs:incidents';
const ALERT = 'incident';

/** Says whether any job is left. */
function summariseJobs(desk: Desk, pass: Pass, jobs: Jobs, zone: string | undefined): boolean {
  const { store } = desk;
  // A gap in one job's runs is read against all the others', so every run is judged first.
  for (const [done, [job, from]] of [...unjudgedJobs(desk)].entries()) {
    if (done > 0 && pass.shouldYield()) return true;
    store.transaction('derived', () => judgeRuns(desk, job, from, jobs.get(job)?.skills ?? []));
  }
  const summaries = store.sql<{ job: string; basis: string | null; from: number | null }>(
    'SELECT job, basis, unsummarised_from AS "from" FROM job_summaries',
  );
  for (const { job: id, basis, from } of summaries.all()) {
    const job = jobs.get(id);
    const since = basis === basisOf(job, zone) ? from : 0;
    if (since !== null) store.transaction('derived', () => summariseJob(desk, id, since, job, zone));
  }
  return false;
}

/** Where no list says which jobs were removed, those that ran in the history's last week are taken to be there. */
function presumedFrom(desk: Desk): number {
  if (!lacksJobList(desk)) return Infinity;
  return (desk.store.sql<number | null>('SELECT max(at) FROM judged_runs').pluck().get() ?? 0) - 7 * DAY_MS;
}

/** Trouble ends when its job is paused or removed, and failed delivery when the job no longer delivers. */
function asItStands(stretch: Stretch, job: CronJob | undefined, presumed: number): Stretch {
  const goesOn = job
    ? isActive(job) && !(stretch.kind === 'undelivered' && job.deliver === 'local')
    : stretch.last >= presumed;
  return stretch.to !== null || goesOn
    ? stretch
    : { ...stretch, to: Math.max(stretch.last, job?.paused_at ?? 0) };
}

function answeredIn({ store }: Desk): ModelAnswered {
  const first = `SELECT 1 FROM episode_rows e CROSS JOIN outcomes o ON o.episode_id = e.id
    WHERE model = ? AND e.at > ? AND e.at < ? AND ending = 'replied' AND NOT by_reflex AND NOT (${UNANSWERED})`;
  return (model, after, before) =>
    after < before && store.sql(first).get(model, timeOf(after), timeOf(before)) !== undefined;
}

/** The chat turns that an outage left unanswered: those after its jobs' last answer, and before their next. */
function chatsIn({ store }: Desk, group: IncidentGroup): { at: number; session_id: string }[] {
  if (group[0].kind !== 'no_reply') return [];
  const from = Math.min(...group.map((stretch) => stretch.from));
  const last = Math.max(...group.map((stretch) => stretch.last));
  const answers = group.flatMap(({ after }) => (after !== null && after < from ? after : []));
  const recoveries = group.flatMap(({ to }) => (to !== null && to >= last ? to : []));
  return store
    .sql<{ at: number; session_id: string }>(
      `SELECT at, session_id FROM unanswered_chats
       WHERE at BETWEEN ? AND ? AND model IN (SELECT value FROM json_each(?)) ORDER BY at DESC`,
    )
    .all(
      answers.length > 0 ? Math.max(...answers) : from,
      Math.min(...recoveries),
      JSON.stringify(group.map(({ model }) => model)),
    );
}

function saveIncidents(desk: Desk, stretches: Stretch[], names: Map<string, string>): void {
  const { store } = desk;
  const kept = new Map(store.sql<[string, string]>('SELECT id, incident || open FROM incidents').raw().all());
  for (const group of grouped(stretches, answeredIn(desk))) {
    const chats = chatsIn(desk, group);
    const said = chats[0] && modelErrorOf(desk, chats[0].session_id, chats[0].at);
    for (const stretch of said ? group : []) stretch.cause ??= causeLine(said ?? '');
    const incident = incidentOf(group, (job) => names.get(job) ?? job, chats.length);
    const texts = [incident, group.filter(({ to }) => to === null)].map((each) => JSON.stringify(each));
    if (kept.get(incident.id) !== texts.join(''))
      store
        .sql('INSERT OR REPLACE INTO incidents VALUES (?, ?, ?, ?, ?)')
        .run(incident.id, incident.from, incident.to, ...texts);
    kept.delete(incident.id);
  }
  for (const id of kept.keys()) store.sql('DELETE FROM incidents WHERE id = ?').run(id);
}

function findIncidents(desk: Desk, jobs: Jobs, zone: string | undefined): void {
  const { store } = desk;
  // No scheduler runs the sample's jobs.
  const noted = desk.home.sample ? [] : noteOverdueJobs(desk, [...jobs.values()], zone);
  const wasNoted = ({ job, kind, from, to }: Stretch): boolean =>
    kind === 'not_running' &&
    noted.some((seen) => seen.job === job && seen.from < (to ?? 0) && from < (seen.to ?? 0));
  const presumed = presumedFrom(desk);
  const stretches = store
    .sql<string>('SELECT stretches FROM job_summaries WHERE stretches IS NOT NULL')
    .pluck()
    .all()
    .flatMap((text) => JSON.parse(text) as Stretch[])
    .filter((stretch) => !wasNoted(stretch))
    .concat(noted)
    .map((stretch) => asItStands(stretch, jobs.get(stretch.job), presumed));
  const names = jobNames(desk);
  const chats = store.sql('SELECT count(*) FROM unanswered_chats').pluck().get();
  const stamp = shortHash(JSON.stringify([stretches, [...names], chats]));
  if (readCursor(desk, CURSOR) === stamp) return;
  store.transaction('derived', () => {
    saveIncidents(desk, stretches, names);
    writeCursor(desk, CURSOR, stamp);
  });
}

function alertOf({ id, jobs, job_names, open_jobs, summary, from }: Incident): Alert {
  const [job] = open_jobs;
  return {
    id: `${ALERT}:${id}`,
    alert_type: ALERT,
    subject: open_jobs.map((each) => job_names[jobs.indexOf(each)]).join(', '),
    message: summary,
    at: from,
    link: job !== undefined && open_jobs.length === 1 ? links.cronJob(job) : links.incidents,
  };
}

function raiseAlerts(desk: Desk): void {
  const alerts = listIncidents(desk, { open: true }).map(alertOf);
  replaceAlerts(desk, ALERT, alerts);
  // A dismissed alert quotes its runs, which may be forgotten.
  desk.store
    .sql('DELETE FROM alerts WHERE alert_type = ? AND id NOT IN (SELECT value FROM json_each(?))')
    .run(ALERT, JSON.stringify(alerts.map(({ id }) => id)));
}

/** Judges the runs that are new, and brings incidents and their alerts up to date with those and with the clock. */
export function watchJobs(desk: Desk, pass: Pass): PassResult {
  const jobs = knownJobs(desk);
  keepJobs(desk, jobs.values());
  const zone = namedTimeZone(desk.home.path);
  if (summariseJobs(desk, pass, jobs, zone)) return { more: true };
  findIncidents(desk, jobs, zone);
  raiseAlerts(desk);
  return {};
}
