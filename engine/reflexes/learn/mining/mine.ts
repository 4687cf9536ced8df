import { messageOf } from '../../../../shared/reason.ts';
import type { CronJob } from '../../../hermes/cron.ts';
import { gatewayFolder } from '../../../hermes/gateway-folder.ts';
import { readCursor, writeCursor } from '../../../store/cursors.ts';
import type { Desk } from '../../../store/desk.ts';
import type { Pass, PassResult } from '../../../store/pass.ts';
import { circumstancesOf, timeZoneOf } from '../../verify/backtest/history.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { digest } from './identity.ts';
import { historyOfJob, jobFinder } from './job-history.ts';
import { offerForJob } from './job-offer.ts';
import { isResting, noteMinedJob, wakeAll, wakeChangedJobs } from './job-queue.ts';
import { mineShelf } from './mine-shelf.ts';
import type { Yield } from './offer.ts';
import { fileJudged, refileSenders, unfileForgotten } from './requests.ts';
import { bucketOf, enqueue, ownLeads, type Shelf } from './shelves.ts';

/** Gives a bucket the shelves that it needs now, and queues the ones that this changes. */
function arrange(desk: Desk, bucket: string, own: string[]): void {
  const { store } = desk;
  const present = store
    .sql<string>("SELECT lead FROM shelves WHERE bucket = ? AND lead <> ''")
    .pluck()
    .all(bucket);
  const [gone, added] = [
    present.filter((lead) => !own.includes(lead)),
    own.filter((lead) => !present.includes(lead)),
  ];
  if (gone.length + added.length === 0) return;
  store.transaction('derived', () => {
    for (const lead of ['', ...gone]) clear(desk, { bucket, lead });
    for (const lead of added) store.sql("INSERT INTO shelves VALUES (?, ?, '[]')").run(bucket, lead);
    for (const lead of ['', ...added]) enqueue(desk, { bucket, lead });
  });
}

function clear({ store }: Desk, shelf: Shelf): void {
  store.sql('DELETE FROM candidates WHERE bucket = @bucket AND lead = @lead').run(shelf);
  store.sql('DELETE FROM shelves WHERE bucket = @bucket AND lead = @lead').run(shelf);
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

/** Replaces what the shelf gave before, and takes it off the queue. */
function keep(desk: Desk, shelf: Shelf, { offers, refused }: Yield, own: string[] = []): void {
  const { store } = desk;
  store.transaction('derived', () => {
    clear(desk, shelf);
    store.sql('INSERT INTO shelves VALUES (?, ?, ?)').run(shelf.bucket, shelf.lead, JSON.stringify(refused));
    for (const { file, candidate, savings } of offers) {
      store
        .sql('INSERT OR REPLACE INTO candidates VALUES (?, ?, ?, ?, ?, ?)')
        .run(
          candidate.id,
          shelf.bucket,
          shelf.lead,
          ...[file, candidate, savings].map((each) => JSON.stringify(each)),
        );
    }
    store
      .sql(
        `DELETE FROM mining_queue WHERE bucket = @bucket
         AND iif(@lead = '', lead NOT IN (SELECT value FROM json_each(@own)), lead = @lead)`,
      )
      .run({ ...shelf, own: JSON.stringify(own) });
  });
}

function mineRequests(desk: Desk, queued: Shelf, person: string, circumstances: Circumstances): void {
  const own = ownLeads(desk, queued.bucket);
  arrange(desk, queued.bucket, own);
  const shelf = { bucket: queued.bucket, lead: own.includes(queued.lead) ? queued.lead : '' };
  const mined = orExplained(shelf.bucket, () =>
    mineShelf(desk, shelf, { person, ownLeads: own }, circumstances),
  );
  keep(desk, shelf, mined, own);
}

/** A job that has been removed gives nothing, not even a reason. */
function mineRuns(desk: Desk, shelf: Shelf, id: string, job: CronJob | undefined): void {
  const history = job && historyOfJob(desk, job);
  const mined = history
    ? orExplained(history.job.prompt.slice(0, 200), () => offerForJob(desk, history))
    : { offers: [], refused: [] };
  desk.store.transaction('derived', () => {
    keep(desk, shelf, mined);
    noteMinedJob(desk, id, job, history);
  });
}

/** Candidates also rest on the time zone, on where Hermes runs its jobs, and on the requests that the operator marked as wrong. */
function wakeIfCircumstancesChanged(desk: Desk): void {
  const marks = desk.store.sql('SELECT reflex, at FROM wrong_cases ORDER BY 1, 2').all();
  const stamp = digest([timeZoneOf(desk), gatewayFolder(desk.home.path), marks]);
  if (readCursor(desk, 'mining-circumstances') === stamp) return;
  desk.store.transaction('derived', () => {
    wakeAll(desk);
    writeCursor(desk, 'mining-circumstances', stamp);
  });
}

function dueShelves(desk: Desk, pass: Pass): Shelf[] {
  return desk.store
    .sql<Shelf>('SELECT bucket, lead FROM mining_queue ORDER BY bucket, lead')
    .all()
    .filter((shelf) => {
      const bucket = bucketOf(shelf);
      return !(pass.watched && 'job' in bucket && isResting(desk, bucket.job));
    });
}

/** Puts newly judged requests on their shelves. Unlike mining, it need not wait until history has been read. */
export function fileRequests(desk: Desk, pass: Pass): PassResult {
  while (unfileForgotten(desk) || fileJudged(desk)) if (pass.shouldYield()) return { more: true };
  return {};
}

/** Files what has been judged since last time, then mines again only the shelves that this touched. Cron jobs go first. */
export function mine(desk: Desk, pass: Pass): PassResult {
  if (fileRequests(desk, pass).more) return { more: true };
  refileSenders(desk);
  const findJob = jobFinder(desk);
  wakeChangedJobs(desk, findJob);
  if (!pass.onlyHistory) wakeIfCircumstancesChanged(desk);
  const isQueued = desk.store.sql('SELECT 1 FROM mining_queue WHERE bucket = @bucket AND lead = @lead');
  // Mining one shelf may queue its neighbours, or take them off the queue.
  for (let due = dueShelves(desk, pass); due.length > 0; due = dueShelves(desk, pass)) {
    const circumstances = { ...circumstancesOf(desk) };
    for (const [done, shelf] of due.entries()) {
      if (!isQueued.get(shelf)) continue;
      const bucket = bucketOf(shelf);
      if ('job' in bucket) mineRuns(desk, shelf, bucket.job, findJob(bucket.job));
      else mineRequests(desk, shelf, bucket.person, circumstances);
      pass.progress(done + 1, due.length);
      if (pass.shouldYield()) return { more: dueShelves(desk, pass).length > 0 };
    }
  }
  return {};
}
