import type { Episode } from '../../../../shared/episode.ts';
import type { OutcomeKind } from '../../../../shared/outcome.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { episodesForgottenSince, getEpisodes } from '../../../episodes/episodes.ts';
import { peopleOf, type Speaker } from '../../../episodes/people.ts';
import { readCursor, writeCursor } from '../../../store/cursors.ts';
import type { Desk } from '../../../store/desk.ts';
import { showsTheModel } from '../../verify/backtest/history.ts';
import { buildMatcher, MAX_REQUEST_LENGTH, type Matcher } from '../../match/matcher.ts';
import { readRequest } from '../../match/request.ts';
import { filingOf } from './filing.ts';
import { wakeAll, wakeJob } from './job-queue.ts';
import { bucketName, enqueue, type Shelf } from './shelves.ts';

const BATCH = 500;
/** A batch of requests is looked for among this many episodes, most of which may be cron runs. */
const MOST_PASSED = 5000;
const JUDGED_BETWEEN =
  'FROM outcomes CROSS JOIN episode_rows ON id = episode_id WHERE outcomes.revision > ? AND outcomes.revision <= ?';

type Known = Shelf & { file: ReflexFile };

const matchers = new WeakMap<Desk, { key: string; matcher: Matcher<Known> }>();

/** Most turns change no candidate's file, and a large home has hundreds. */
function candidateMatcher(desk: Desk): Matcher<Known> {
  const rows = desk.store
    .sql<[string, string, string]>('SELECT bucket, lead, file FROM candidates ORDER BY id')
    .raw()
    .all();
  const [key, known] = [rows.join(), matchers.get(desk)];
  if (known?.key === key) return known.matcher;
  const matcher = buildMatcher(
    rows.map(([bucket, lead, file]) => ({ bucket, lead, file: JSON.parse(file) as ReflexFile })),
  );
  matchers.set(desk, { key, matcher });
  return matcher;
}

/** Takes a request off its shelf, which must then be mined again. */
function unfile(desk: Desk, id: string): void {
  const old = desk.store
    .sql<{ bucket: string | null; lead: string }>(
      'DELETE FROM filed_requests WHERE episode_id = ? RETURNING bucket, lead',
    )
    .get(id);
  if (old?.bucket) enqueue(desk, { bucket: old.bucket, lead: old.lead });
}

const isFiled = (episode: Episode): boolean =>
  showsTheModel(episode) && episode.request.length <= MAX_REQUEST_LENGTH;

function file(
  desk: Desk,
  episode: Episode,
  outcome: OutcomeKind,
  person: string | null,
  candidates: Matcher<Known>,
): void {
  // Whatever it did, a request that a candidate fits is a case in that candidate's back-test.
  for (const { reflex } of candidates.match(episode.request, {
    now: new Date(episode.at),
    eligible: () => false,
  }).excluded)
    enqueue(desk, reflex);
  if (!isFiled(episode)) return;
  const { platform, sender, shared_chat } = episode;
  const who = JSON.stringify({ platform, sender, shared_chat });
  const filing = filingOf(episode);
  const bucket = filing && person !== null ? bucketName({ person, head: filing.head }) : null;
  desk.store.sql('INSERT OR IGNORE INTO request_senders VALUES (?, ?)').run(who, person);
  desk.store
    .sql('INSERT INTO filed_requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(
      episode.id,
      episode.at,
      who,
      person,
      readRequest(episode.request).key,
      outcome,
      bucket,
      filing?.lead ?? '',
      Number(filing?.leadSaid ?? false),
    );
  if (bucket) enqueue(desk, { bucket, lead: filing?.lead ?? '' });
}

function fileAll(desk: Desk, rows: { id: string; outcome: OutcomeKind }[]): void {
  if (rows.length === 0) return;
  const [candidates, outcomes] = [
    candidateMatcher(desk),
    new Map(rows.map(({ id, outcome }) => [id, outcome])),
  ];
  const whoIs = peopleOf(desk);
  for (const episode of getEpisodes(desk, [...outcomes.keys()])) {
    unfile(desk, episode.id);
    file(desk, episode, outcomes.get(episode.id) ?? 'unknown', whoIs(episode), candidates);
  }
}

/** Files a batch of newly judged episodes, and says whether more are waiting. A cron run's body is not even read. */
export function fileJudged(desk: Desk): boolean {
  const { store } = desk;
  const after = Number(readCursor(desk, 'mining') ?? 0);
  const latest = store.sql<number | null>('SELECT max(revision) FROM outcomes').pluck().get() ?? 0;
  if (latest <= after) return false;
  const most = Math.min(latest, after + MOST_PASSED);
  const turns = store
    .sql<{ id: string; outcome: OutcomeKind; revision: number }>(
      `SELECT id, outcome, outcomes.revision ${JUDGED_BETWEEN} AND kind = 'turn' ORDER BY outcomes.revision LIMIT ?`,
    )
    .all(after, most, BATCH);
  const through = turns[BATCH - 1]?.revision ?? most;
  const jobs = store
    .sql<{ job: string; marked: number }>(
      `SELECT cron_job AS job, max(judged_by = 'operator') AS marked ${JUDGED_BETWEEN} AND kind = 'cron' AND cron_job <> '' GROUP BY cron_job`,
    )
    .all(after, through);
  store.transaction('derived', () => {
    for (const { job, marked } of jobs) {
      if (marked) wakeJob(desk, job);
      else enqueue(desk, { bucket: bucketName({ job }), lead: '' });
    }
    fileAll(desk, turns);
    writeCursor(desk, 'mining', String(through));
  });
  return through < latest;
}

/** Nothing of a forgotten episode may stay in a candidate. */
export function unfileForgotten(desk: Desk): boolean {
  const gone = episodesForgottenSince(desk, Number(readCursor(desk, 'mining-forgotten') ?? 0), BATCH);
  if (gone.length === 0) return false;
  desk.store.transaction('derived', () => {
    for (const { id } of gone) unfile(desk, id);
    // A tombstone no longer says which job or back-test it was part of.
    wakeAll(desk);
    writeCursor(desk, 'mining-forgotten', String(gone.at(-1)?.revision));
  });
  return gone.length === BATCH;
}

/** When the operator says who a sender is, that sender's requests move to that person's shelves. */
export function refileSenders(desk: Desk): void {
  const [{ store }, whoIs] = [desk, peopleOf(desk)];
  for (const { sender, person } of store
    .sql<{ sender: string; person: string | null }>('SELECT * FROM request_senders')
    .all()) {
    if (whoIs(JSON.parse(sender) as Speaker) === person) continue;
    store.transaction('derived', () => {
      store.sql('DELETE FROM request_senders WHERE sender = ?').run(sender);
      const rows = store
        .sql<{ id: string; outcome: OutcomeKind }>(
          'SELECT episode_id AS id, outcome FROM filed_requests WHERE sender = ?',
        )
        .all(sender);
      for (let at = 0; at < rows.length; at += BATCH) fileAll(desk, rows.slice(at, at + BATCH));
    });
  }
}
