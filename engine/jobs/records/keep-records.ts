import type { Episode } from '../../../shared/episode.ts';
import { getEpisode, previousSession } from '../../episodes/episodes.ts';
import { nameFromSession } from '../../episodes/job-names.ts';
import { clocksOf } from '../../hermes/cron.ts';
import type { RunEnding } from '../../hermes/cron-entries.ts';
import { cronSessionOf } from '../../hermes/cron-output.ts';
import { meansSilence } from '../../hermes/turn.ts';
import { type Follower, follow, type Revisions } from '../../store/cursors.ts';
import type { Desk } from '../../store/desk.ts';
import type { Pass, PassResult } from '../../store/pass.ts';
import { keptError } from './entries.ts';
import { expireRuns } from './forget-runs.ts';
import type { RunEpisode } from './join.ts';
import { type RecordChange, rejoin } from './rejoin.ts';

const EPISODE_COLUMNS =
  'job at episode_id session_id ended_at ending forgotten script_error notices by_reflex api_calls tokens cost_usd'.split(
    ' ',
  );
const SAVE_EPISODE = `INSERT OR REPLACE INTO run_episodes (${EPISODE_COLUMNS.join()}) VALUES (@${EPISODE_COLUMNS.join(', @')})`;

type EpisodeRow = Pick<
  Episode,
  'id' | 'session_id' | 'at' | 'duration_ms' | 'ending' | 'api_calls' | 'tokens' | 'cost_usd'
> &
  Record<'by_reflex' | 'silent' | 'plain', number> & { job: string };

const CHANGED_EPISODES = `
  SELECT id, cron_job AS job, session_id, at, duration_ms, ending, api_calls, tokens, cost_usd, by_reflex, silent, plain
  FROM episode_rows
  WHERE revision > ? AND revision <= ? AND kind = 'cron' AND +cron_job IS NOT NULL ORDER BY +at`;

function runEpisodeOf(desk: Desk, row: EpisodeRow): RunEpisode {
  const { id, job, session_id, duration_ms, ending, by_reflex, api_calls, tokens, cost_usd } = row;
  const at = Date.parse(row.at);
  const whole = row.plain ? undefined : getEpisode(desk, id);
  const notices = whole?.notices ?? [];
  const script = whole?.inputs.find(({ failed }) => failed);
  const silent = whole ? meansSilence(whole.reply ?? '') : row.silent;
  const replied: RunEnding = notices.includes('turn_failed') ? 'no_reply' : silent ? 'silent' : 'reported';
  return {
    job,
    at,
    episode_id: id,
    session_id: cronSessionOf(session_id) ? session_id : (previousSession(desk, session_id) ?? session_id),
    ended_at: ending === 'replied' && duration_ms !== null ? at + duration_ms : null,
    ending: ending === 'replied' ? replied : ending,
    forgotten: 0,
    script_error: script ? (keptError(script.output) ?? '') : null,
    notices: JSON.stringify(notices),
    by_reflex,
    api_calls,
    tokens,
    cost_usd,
  };
}

const placeOf = ({ store }: Desk, episode: string): RecordChange | undefined =>
  store.sql<RecordChange>('SELECT job, at FROM run_episodes WHERE episode_id = ?').get(episode);

function changedEpisodes(desk: Desk, { after, through }: Revisions): RecordChange[] {
  const episodes = desk.store.sql<EpisodeRow>(CHANGED_EPISODES).all(after, through);
  const latest = new Map(episodes.map(({ job, session_id }) => [job, session_id]));
  for (const [job, session] of latest) nameFromSession(desk, job, session);
  return episodes.flatMap((episode) => {
    const [before, row] = [placeOf(desk, episode.id), runEpisodeOf(desk, episode)];
    desk.store.sql(SAVE_EPISODE).run(row);
    return [row, before ?? row];
  });
}

/** A forgotten episode keeps its place, so that whatever else Hermes wrote of its run is forgotten with it. */
function forgottenEpisodes(desk: Desk, { after, through }: Revisions): RecordChange[] {
  const { store } = desk;
  const clock = clocksOf(desk.home.path).cron;
  const tombstones = store.sql<{ id: string; session_id: string; position: number }>(
    'SELECT id, session_id, position FROM forgotten_episodes WHERE revision > ? AND revision <= ?',
  );
  return tombstones.all(after, through).flatMap(({ id, session_id, position }) => {
    const known = placeOf(desk, id);
    // It was withdrawn, as no request at all.
    if (position < 0) {
      store.sql('DELETE FROM run_episodes WHERE episode_id = ?').run(id);
      return known ?? [];
    }
    store.sql('DELETE FROM model_errors WHERE session_id = ?').run(session_id);
    const session = cronSessionOf(session_id);
    // A session's id has whole seconds, and its execution may have begun within that second.
    const place = known ?? (session && { job: session.job, at: clock(session.began) + 999 });
    if (!place || Number.isNaN(place.at)) return [];
    const blank = { ...Object.fromEntries(EPISODE_COLUMNS.map((column) => [column, null])), notices: '[]' };
    store.sql(SAVE_EPISODE).run({
      ...blank,
      ...place,
      episode_id: id,
      session_id,
      ending: 'unknown',
      forgotten: 1,
      by_reflex: 0,
      api_calls: 0,
    });
    return place;
  });
}

function changedEntries({ store }: Desk, { after, through }: Revisions): RecordChange[] {
  return store
    .sql<RecordChange>('SELECT job, at FROM cron_entries WHERE revision > ? AND revision <= ?')
    .all(after, through);
}

function changedErrors({ store }: Desk, { after, through }: Revisions): RecordChange[] {
  return store
    .sql<RecordChange>(
      `SELECT r.job, r.at FROM model_errors m CROSS JOIN episode_rows e USING (session_id)
       CROSS JOIN run_episodes r ON r.episode_id = e.id WHERE m.revision > ? AND m.revision <= ?`,
    )
    .all(after, through);
}

function follower(
  table: Follower['table'],
  changes: (desk: Desk, revisions: Revisions) => RecordChange[],
): Follower {
  return {
    cursor: `runs:${table}`,
    table,
    batch: 2000,
    // Joining erases the entries of a forgotten run.
    writesDesk: true,
    take: (desk, revisions) =>
      desk.store.transaction(['history', 'derived'], () => rejoin(desk, changes(desk, revisions))),
  };
}

const FOLLOWERS = [
  follower('episode_rows', changedEpisodes),
  follower('forgotten_episodes', forgottenEpisodes),
  follower('model_errors', changedErrors),
  follower('cron_entries', changedEntries),
];

/** Keeps `run_records` up to date with the episodes and with the copy of Hermes's cron files. */
export function keepRunRecords(desk: Desk, pass: Pass): PassResult {
  const { more } = follow(desk, pass, FOLLOWERS);
  return { more: more || expireRuns(desk) };
}
