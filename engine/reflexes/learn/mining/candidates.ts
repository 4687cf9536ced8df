import type { Candidate, NotOffered } from '../../../../shared/candidate.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import type { Desk } from '../../../store/desk.ts';
import { remembered } from '../../../store/remembered.ts';
import { loaderFor, type HistoryRow } from '../../verify/backtest/history.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { buildMatcher } from '../../match/matcher.ts';
import type { StoredCandidate } from './offer.ts';
import { notOffered, whyNoPattern } from './offering.ts';
import { perMonth } from './savings.ts';

const MOST_REPEATS = 30;

function stored({ store }: Desk, only: string[] | null): Omit<StoredCandidate, 'file'>[] {
  return store
    .sql<[candidate: string, savings: string]>(
      `SELECT candidate, savings FROM candidates
       WHERE @only IS NULL OR id IN (SELECT value FROM json_each(@only)) ORDER BY id`,
    )
    .raw()
    .all({ only: only && JSON.stringify(only) })
    .map(([candidate, savings]) => ({
      candidate: JSON.parse(candidate) as StoredCandidate['candidate'],
      savings: JSON.parse(savings) as StoredCandidate['savings'],
    }));
}

const allStored = remembered('derived', (desk) => stored(desk, null));

/** Ranked by the tokens that each would save in a month, and where those are unknown by the model calls. */
export function listCandidates(desk: Desk, only?: string[]): Candidate[] {
  return (only ? stored(desk, only) : allStored(desk))
    .map(({ candidate, savings }) => ({ ...candidate, ...perMonth(savings, desk.now()) }))
    .sort(
      (a, b) =>
        b.tokens_saved_per_month - a.tokens_saved_per_month ||
        b.calls_saved_per_month - a.calls_saved_per_month,
    );
}

/** Has `work` deal with the ids of the candidates that were mined anew, or went, since it last did. */
export function withChangedCandidates({ store }: Desk, work: (ids: string[]) => void): void {
  const ids = store.sql<string>('SELECT id FROM changed_candidates').pluck().all();
  work(ids);
  if (ids.length > 0) store.sql('DELETE FROM changed_candidates').run();
}

/** Requests that keep coming back word for word, and that neither a candidate nor a refused pattern accounts for. */
function unexplainedRepeats(desk: Desk, explained: Set<string>): NotOffered[] {
  const { store } = desk;
  const files = store.sql<string>('SELECT file FROM candidates').pluck().all();
  const matcher = buildMatcher(files.map((file) => ({ file: JSON.parse(file) as ReflexFile })));
  const repeats = store
    .sql<{ person: string; key: string; count: number }>(
      `SELECT person, key, count(*) AS count FROM filed_requests WHERE bucket IS NOT NULL
       GROUP BY person, key HAVING count >= ? ORDER BY count DESC LIMIT ?`,
    )
    .all(FEWEST_EPISODES, MOST_REPEATS);
  return repeats.flatMap(({ person, key, count }) => {
    const rows = store
      .sql<HistoryRow>(
        'SELECT episode_id AS id, outcome FROM filed_requests WHERE person = ? AND key = ? AND bucket IS NOT NULL ORDER BY at DESC LIMIT 10',
      )
      .all(person, key);
    if (rows.some(({ id }) => explained.has(id))) return [];
    const runs = loaderFor(desk)(rows);
    const { excluded } = matcher.match(runs[0]?.episode.request ?? '', {
      now: desk.now(),
      eligible: () => false,
    });
    const isServed = excluded.some(
      ({ reflex, unknown }) => reflex.file.when.scope.person === person && unknown.length === 0,
    );
    if (runs.length === 0 || isServed) return [];
    return [
      {
        ...notOffered(
          runs.map(({ episode }) => episode),
          whyNoPattern(runs),
        ),
        count,
      },
    ];
  });
}

function fromStrangers(desk: Desk): NotOffered[] {
  const senders = desk.store
    .sql<string>('SELECT sender FROM request_senders WHERE person IS NULL')
    .pluck()
    .all();
  return senders.flatMap((sender) => {
    const ids = desk.store
      .sql<string>('SELECT episode_id FROM filed_requests WHERE sender = ? LIMIT 100')
      .pluck()
      .all(sender);
    const [sample] = ids.length < FEWEST_EPISODES ? [] : getEpisodes(desk, ids.slice(0, 1));
    if (!sample) return [];
    const detail =
      'The desk does not know whose these are. Say so under Settings, People, and they will be mined.';
    const request = `Requests from ${sample.sender ?? 'an unnamed sender'} on ${sample.platform}`;
    return [
      { request, skill: null, count: ids.length, episodes: ids, reason: { code: 'unknown_sender', detail } },
    ];
  });
}

/** Frequent patterns that gave no candidate, each with its reason, the most frequent first. */
export function listNotOffered(desk: Desk): NotOffered[] {
  const partitions = desk.store
    .sql<string>("SELECT not_offered FROM partitions WHERE not_offered <> '[]' ORDER BY bucket")
    .pluck()
    .all();
  const refused = partitions.flatMap((text) => JSON.parse(text) as NotOffered[]);
  const repeats = unexplainedRepeats(desk, new Set(refused.flatMap(({ episodes }) => episodes)));
  return [...refused, ...repeats, ...fromStrangers(desk)].sort((a, b) => b.count - a.count);
}
