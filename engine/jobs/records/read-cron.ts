import { join } from 'node:path';
import { DAY_MS } from '../../../shared/time.ts';
import { saveJobName } from '../../episodes/job-names.ts';
import { clocksOf, jobsFile, lastRunOf, readCronJobs } from '../../hermes/cron.ts';
import { type Clock, correctedBy } from '../../hermes/cron-clock.ts';
import type { CronEntry } from '../../hermes/cron-entries.ts';
import { executionsFile, executionsStamp, readExecutions } from '../../hermes/cron-executions.ts';
import {
  cronSessionOf,
  namesIn,
  outputNames,
  outputsFolder,
  readCronOutput,
  sessionIdAt,
} from '../../hermes/cron-output.ts';
import { markOf } from '../../hermes/database.ts';
import type { Desk } from '../../store/desk.ts';
import type { Pass, PassResult } from '../../store/pass.ts';
import { heldEntries, markPruned, saveEntry } from './entries.ts';
import { errorSources } from './model-errors.ts';
import { readIfChanged, type Source } from './read-file.ts';

/** Of a folder's unreadable outputs, so many are named. */
const MOST_NAMED = 3;

const keyOf = ({ job, key }: Pick<CronEntry, 'job' | 'key'>): string => `${job} ${key}`;

/** Takes in all that a source holds now. */
function replaceEntries(desk: Desk, source: CronEntry['source'], entries: CronEntry[]): void {
  const held = new Map(heldEntries(desk, source).map((entry) => [keyOf(entry), entry]));
  for (const entry of entries) {
    const known = held.get(keyOf(entry));
    if (known?.ending !== entry.ending || (entry.delivery === 'failed' && known.delivery !== 'failed'))
      saveEntry(desk, entry);
    held.delete(keyOf(entry));
  }
  markPruned(desk, [...held.values()]);
}

function jobsSource(desk: Desk): Source {
  const file = jobsFile(desk.home.path);
  const read = (): PassResult => {
    const { jobs, problems } = readCronJobs(desk.home.path);
    for (const { id, name } of jobs) saveJobName(desk, id, name);
    replaceEntries(
      desk,
      'status',
      jobs.flatMap((job) => lastRunOf(job) ?? []),
    );
    return { problems };
  };
  return { name: 'jobs', file, stamp: () => markOf(file), read };
}

function executionsSource(desk: Desk): Source {
  const home = desk.home.path;
  const read = (): PassResult => {
    const { entries, problems } = readExecutions(home);
    replaceEntries(desk, 'execution', entries);
    return { problems };
  };
  return { name: 'executions', file: executionsFile(home), stamp: () => executionsStamp(home).trim(), read };
}

/** An output's name has no offset. The id of the session before it is by the same clock, and its episode has the instant. */
function clockFor({ store }: Desk, clock: Clock, job: string, key: string): Clock {
  const episode = store
    .sql<{ session_id: string; at: string }>(
      'SELECT session_id, at FROM episode_rows WHERE session_id > ? AND session_id <= ? ORDER BY session_id DESC LIMIT 1',
    )
    .get(sessionIdAt(job, ''), sessionIdAt(job, key));
  const began = episode && cronSessionOf(episode.session_id)?.began;
  return began ? correctedBy(clock, began, Date.parse(episode.at)) : clock;
}

function outputsSource(desk: Desk, pass: Pass, job: string): Source {
  const folder = join(outputsFolder(desk.home.path), job);
  const sessionBetween = desk.store.sql('SELECT 1 FROM read_sessions WHERE id > ? AND id <= ?');
  const read = (): PassResult => {
    const names = outputNames(folder);
    const held = new Map(heldEntries(desk, 'output', job).map((entry) => [entry.key, entry]));
    const clock = clocksOf(desk.home.path).cron;
    let hasRead = false;
    const misdated: { key: string; error: string }[] = [];
    for (const [index, key] of names.entries()) {
      const known = held.get(key);
      held.delete(key);
      if (known && known.ending !== 'unknown') continue;
      if (!known && hasRead && pass.shouldYield()) return { more: true };
      const { name, ...entry } = readCronOutput(folder, job, key, clockFor(desk, clock, job, key));
      // It would stand as the job's last run, whatever came after.
      if (entry.at > desk.now().getTime() + DAY_MS) {
        misdated.push({ key, error: 'This output is dated in the future, and is left out.' });
        continue;
      }
      if (known && entry.ending === 'unknown') continue;
      // The episode has the reply, masked with all that its session gave away.
      const hasEpisode =
        entry.prompted && sessionBetween.get(sessionIdAt(job, names[index - 1] ?? ''), sessionIdAt(job, key));
      saveEntry(desk, hasEpisode ? { ...entry, report: null } : entry);
      if (name && index === names.length - 1) saveJobName(desk, job, name, 'if unnamed');
      hasRead = true;
    }
    markPruned(desk, [...held.values()]);
    const unread = heldEntries(desk, 'output', job).filter(
      ({ ending, error }) => ending === 'unknown' && error,
    );
    return {
      problems: [...unread, ...misdated]
        .slice(-MOST_NAMED)
        .map(({ key, error }) => ({ file: join(folder, key), message: error ?? '' })),
    };
  };
  return { name: `output ${job}`, file: folder, stamp: () => markOf(folder), read };
}

/** The jobs that have outputs, or had at the last look: Hermes deletes a removed job's folder. */
function jobsWithOutputs(desk: Desk): Set<string> {
  const known = desk.store.sql<string>(
    "SELECT substr(name, 8) FROM read_files WHERE name GLOB 'output *' AND stamp <> ''",
  );
  return new Set([...namesIn(outputsFolder(desk.home.path)), ...known.pluck().all()]);
}

/** Copies what is new in Hermes's cron files and logs. While nothing changes, it costs a `stat` for each job. */
export function readCronFiles(desk: Desk, pass: Pass): PassResult {
  const first = [jobsSource(desk), executionsSource(desk)].map((source) => readIfChanged(desk, source));
  const outputs = [...jobsWithOutputs(desk)].map((job) => outputsSource(desk, pass, job));
  const results = [
    ...first,
    ...[...outputs, ...errorSources(desk, pass)].map((source) => readIfChanged(desk, source)),
  ];
  return {
    problems: results.flatMap(({ problems = [] }) => problems),
    more: results.some(({ more }) => more),
  };
}
