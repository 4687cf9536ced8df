import type { Episode } from '../../../../shared/episode.ts';
import type { OutcomeKind } from '../../../../shared/outcome.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { forgottenEpisodes, getEpisodes } from '../../../episodes/episodes.ts';
import { peopleOf, type EpisodeSpeaker } from '../../../episodes/people.ts';
import type { Follower } from '../../../store/cursors.ts';
import type { Desk } from '../../../store/desk.ts';
import { showsTheModel } from '../../verify/backtest/history.ts';
import { buildMatcher, MAX_REQUEST_LENGTH, type Matcher } from '../../match/matcher.ts';
import { readRequest } from '../../match/request.ts';
import { filingOf } from './filing.ts';
import { wakeAll, wakeJob } from './job-queue.ts';
import { bucketName, enqueue, type Partition } from './partitions.ts';

const BATCH = 500;
const JUDGED = `FROM outcomes CROSS JOIN episode_rows ON id = episode_id
  WHERE outcomes.revision > @after AND outcomes.revision <= @through`;

type Known = Partition & { file: ReflexFile };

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

/** Takes a request out of its partition, which must then be mined again. */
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

/** A cron run's body is not even read: its job is queued. */
const judged: Follower = {
  cursor: 'mining',
  table: 'outcomes',
  batch: BATCH,
  take(desk, revisions) {
    const jobs = desk.store.sql<{ job: string; marked: number }>(
      `SELECT cron_job AS job, max(judged_by = 'operator') AS marked ${JUDGED} AND kind = 'cron' AND cron_job <> '' GROUP BY cron_job`,
    );
    for (const { job, marked } of jobs.all(revisions)) {
      if (marked) wakeJob(desk, job);
      else enqueue(desk, { bucket: bucketName({ job }), lead: '' });
    }
    const turns = desk.store.sql<{ id: string; outcome: OutcomeKind }>(
      `SELECT id, outcome ${JUDGED} AND kind = 'turn' ORDER BY outcomes.revision`,
    );
    fileAll(desk, turns.all(revisions));
  },
};

/** Nothing of a forgotten episode may stay in a candidate. */
const forgotten: Follower = {
  cursor: 'mining-forgotten',
  table: 'forgotten_episodes',
  batch: BATCH,
  take(desk, revisions) {
    for (const { id } of forgottenEpisodes(desk, revisions)) unfile(desk, id);
    // A tombstone no longer says which job or back-test it was part of.
    wakeAll(desk);
  },
};

export const REQUEST_FOLLOWERS = [forgotten, judged];

/** When the operator says who a sender is, that sender's requests move to that person's partitions. */
export function refileSenders(desk: Desk): void {
  const [{ store }, whoIs] = [desk, peopleOf(desk)];
  for (const { sender, person } of store
    .sql<{ sender: string; person: string | null }>('SELECT * FROM request_senders')
    .all()) {
    if (whoIs(JSON.parse(sender) as EpisodeSpeaker) === person) continue;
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
