import { messageOf } from '../../../../shared/reason.ts';
import type { CronJob } from '../../../hermes/cron.ts';
import { gatewayFolder } from '../../../hermes/gateway-folder.ts';
import { follow, readCursor, writeCursor } from '../../../store/cursors.ts';
import type { Desk } from '../../../store/desk.ts';
import type { Pass, PassResult } from '../../../store/pass.ts';
import { circumstancesOf, timeZoneOf } from '../../verify/backtest/history.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { patternDigest } from './identity.ts';
import { historyOfJob, jobFinder } from './job-history.ts';
import { offerForJob } from './job-offer.ts';
import { isThrottled, noteMinedJob, wakeAll, wakeChangedJobs } from './job-queue.ts';
import { minePartition } from './mine-partition.ts';
import type { Yield } from './offer.ts';
import { REQUEST_FOLLOWERS, refileSenders } from './requests.ts';
import { bucketOf, enqueue, ownLeads, type Partition } from './partitions.ts';

/** Gives a bucket the partitions that it needs now, and queues the ones that this changes. */
function arrange(desk: Desk, bucket: string, own: string[]): void {
  const { store } = desk;
  const present = store
    .sql<string>("SELECT lead FROM partitions WHERE bucket = ? AND lead <> ''")
    .pluck()
    .all(bucket);
  const [gone, added] = [
    present.filter((lead) => !own.includes(lead)),
    own.filter((lead) => !present.includes(lead)),
  ];
  if (gone.length + added.length === 0) return;
  store.transaction('derived', () => {
    for (const lead of ['', ...gone]) clear(desk, { bucket, lead });
    for (const lead of added) store.sql("INSERT INTO partitions VALUES (?, ?, '[]')").run(bucket, lead);
    for (const lead of ['', ...added]) enqueue(desk, { bucket, lead });
  });
}

function clear({ store }: Desk, partition: Partition): void {
  store.sql('DELETE FROM candidates WHERE bucket = @bucket AND lead = @lead').run(partition);
  store.sql('DELETE FROM partitions WHERE bucket = @bucket AND lead = @lead').run(partition);
}

/** One pattern that cannot be compiled must not hold up the rest. */
function orExplained(request: string, mineIt: () => Yield): Yield {
  try {
    return mineIt();
  } catch (error) {
    if (error instanceof Error && error.name === 'SqliteError') throw error;
    const reason = { code: 'error', detail: `These episodes could not be mined: ${messageOf(error)}` };
    return { offers: [], refused: [{ request, skill: null, count: 0, episodes: [], reason }] };
  }
}

/** Replaces what the partition gave before, and takes it off the queue. */
function keep(desk: Desk, partition: Partition, { offers, refused }: Yield, own: string[] = []): void {
  const { store } = desk;
  store.transaction('derived', () => {
    clear(desk, partition);
    store
      .sql('INSERT INTO partitions VALUES (?, ?, ?)')
      .run(partition.bucket, partition.lead, JSON.stringify(refused));
    for (const { file, candidate, savings } of offers) {
      store
        .sql('INSERT OR REPLACE INTO candidates VALUES (?, ?, ?, ?, ?, ?)')
        .run(
          candidate.id,
          partition.bucket,
          partition.lead,
          ...[file, candidate, savings].map((each) => JSON.stringify(each)),
        );
    }
    store
      .sql(
        `DELETE FROM mining_queue WHERE bucket = @bucket
         AND iif(@lead = '', lead NOT IN (SELECT value FROM json_each(@own)), lead = @lead)`,
      )
      .run({ ...partition, own: JSON.stringify(own) });
  });
}

function mineRequests(desk: Desk, queued: Partition, person: string, circumstances: Circumstances): void {
  const own = ownLeads(desk, queued.bucket);
  arrange(desk, queued.bucket, own);
  const partition = { bucket: queued.bucket, lead: own.includes(queued.lead) ? queued.lead : '' };
  const mined = orExplained(partition.bucket, () =>
    minePartition(desk, partition, { person, ownLeads: own }, circumstances),
  );
  keep(desk, partition, mined, own);
}

/** A job that has been removed gives nothing, not even a reason. */
function mineRuns(desk: Desk, partition: Partition, id: string, job: CronJob | undefined): void {
  const history = job && historyOfJob(desk, job);
  const mined = history
    ? orExplained(history.job.prompt.slice(0, 200), () => offerForJob(desk, history))
    : { offers: [], refused: [] };
  desk.store.transaction('derived', () => {
    keep(desk, partition, mined);
    noteMinedJob(desk, id, job, history);
  });
}

/** Candidates also rest on the time zone, on where Hermes runs its jobs, and on the requests that the operator marked as wrong. */
function wakeIfCircumstancesChanged(desk: Desk): void {
  const marks = desk.store.sql('SELECT reflex, at FROM wrong_cases ORDER BY 1, 2').all();
  const stamp = patternDigest([timeZoneOf(desk), gatewayFolder(desk.home.path), marks]);
  if (readCursor(desk, 'mining-circumstances') === stamp) return;
  desk.store.transaction('derived', () => {
    wakeAll(desk);
    writeCursor(desk, 'mining-circumstances', stamp);
  });
}

function duePartitions(desk: Desk, pass: Pass): Partition[] {
  return desk.store
    .sql<Partition>('SELECT bucket, lead FROM mining_queue ORDER BY bucket, lead')
    .all()
    .filter((partition) => {
      const bucket = bucketOf(partition);
      return !(pass.watched && 'job' in bucket && isThrottled(desk, bucket.job));
    });
}

function minedCount({ store }: Desk): number {
  const mined = 'SELECT bucket, lead FROM partitions EXCEPT SELECT bucket, lead FROM mining_queue';
  return store.sql<number>(`SELECT count(*) FROM (${mined})`).pluck().get() ?? 0;
}

/** Files newly judged requests, and queues what they change. Unlike mining, it need not wait until history has been read. */
export function fileRequests(desk: Desk, pass: Pass): PassResult {
  return follow(desk, pass, REQUEST_FOLLOWERS);
}

/** Files what has been judged since last time, then mines again only the partitions that this touched. Cron jobs go first. */
export function mine(desk: Desk, pass: Pass): PassResult {
  if (fileRequests(desk, pass).more) return { more: true };
  refileSenders(desk);
  const findJob = jobFinder(desk);
  wakeChangedJobs(desk, findJob);
  if (!pass.onlyHistory) wakeIfCircumstancesChanged(desk);
  const isQueued = desk.store.sql('SELECT 1 FROM mining_queue WHERE bucket = @bucket AND lead = @lead');
  // Mining one partition may queue its neighbours, or take them off the queue.
  for (let due = duePartitions(desk, pass); due.length > 0; due = duePartitions(desk, pass)) {
    const circumstances = { ...circumstancesOf(desk) };
    for (const partition of due) {
      if (!isQueued.get(partition)) continue;
      const bucket = bucketOf(partition);
      if ('job' in bucket) mineRuns(desk, partition, bucket.job, findJob(bucket.job));
      else mineRequests(desk, partition, bucket.person, circumstances);
      if (!pass.shouldYield()) continue;
      const [done, left] = [minedCount(desk), duePartitions(desk, pass).length];
      pass.progress(done, done + left);
      return { more: left > 0 };
    }
  }
  return {};
}
