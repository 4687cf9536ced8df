import { messageOf } from '../../../../shared/reason.ts';
import type { Desk } from '../../../store/desk.ts';
import type { Pass, PassResult } from '../../../store/pass.ts';
import { circumstancesOf } from '../../verify/backtest/history.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { mineShelf } from './mine-shelf.ts';
import { fileJudged, refileSenders, unfileForgotten } from './requests.ts';
import { enqueue, ownLeads, type Shelf } from './shelves.ts';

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
function mineOrExplain(...args: Parameters<typeof mineShelf>): ReturnType<typeof mineShelf> {
  try {
    return mineShelf(...args);
  } catch (error) {
    if (error instanceof Error && error.name === 'SqliteError') throw error;
    const reason = { code: 'error', detail: `These episodes could not be mined: ${messageOf(error)}` };
    return {
      offers: [],
      refused: [{ request: args[1].bucket, skill: null, count: 0, episodes: [], reason }],
    };
  }
}

function mineQueued(desk: Desk, queued: Shelf, circumstances: Circumstances): void {
  const { store } = desk;
  const own = ownLeads(desk, queued.bucket);
  arrange(desk, queued.bucket, own);
  const shelf = { bucket: queued.bucket, lead: own.includes(queued.lead) ? queued.lead : '' };
  const { offers, refused } = mineOrExplain(desk, shelf, own, circumstances);
  store.transaction('derived', () => {
    clear(desk, shelf);
    store.sql('INSERT INTO shelves VALUES (?, ?, ?)').run(shelf.bucket, shelf.lead, JSON.stringify(refused));
    for (const { file, candidate, calls, since, ledger } of offers) {
      store
        .sql('INSERT OR REPLACE INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
        .run(
          candidate.id,
          shelf.bucket,
          shelf.lead,
          JSON.stringify(file),
          JSON.stringify(candidate),
          calls,
          since,
          JSON.stringify(ledger),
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

/** Puts newly judged requests on their shelves. Unlike mining, it need not wait until history has been read. */
export function fileRequests(desk: Desk, pass: Pass): PassResult {
  while (unfileForgotten(desk) || fileJudged(desk)) if (pass.shouldYield()) return { more: true };
  return {};
}

/** Files what has been judged since last time, then mines again only the shelves that this touched. Cron jobs go first. */
export function mine(desk: Desk, pass: Pass): PassResult {
  if (fileRequests(desk, pass).more) return { more: true };
  refileSenders(desk);
  const next = desk.store.sql<Shelf>('SELECT bucket, lead FROM mining_queue ORDER BY bucket, lead LIMIT 1');
  const total = desk.store.sql<number>('SELECT count(*) FROM mining_queue').pluck().get() ?? 0;
  const circumstances = total > 0 ? { ...circumstancesOf(desk) } : {};
  for (let [shelf, done] = [next.get(), 0]; shelf; shelf = next.get()) {
    if (done > 0 && pass.shouldYield()) return { more: true };
    mineQueued(desk, shelf, circumstances);
    pass.progress(Math.min(++done, total), total);
  }
  return {};
}
