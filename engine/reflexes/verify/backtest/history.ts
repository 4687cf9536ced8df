import type { Episode } from '../../../../shared/episode.ts';
import type { OutcomeKind } from '../../../../shared/outcome.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import { namedTimeZone } from '../../../hermes/time-zone.ts';
import type { Desk } from '../../../store/desk.ts';
import { buildMatcher, type Circumstances } from '../../match/matcher.ts';
import { parseTemplate } from '../../match/template.ts';
import { isTimeZone } from '../../program/clock.ts';
import type { Judged } from './replay.ts';

/** The newest episodes that one pattern is learned from and tested on. They bound the cost of a new turn. */
export const WINDOW = { cron: 120, turn: 300, lookAlikes: 30 };
/** Look-alikes cost a pass over the index, so only the commonest phrasings are searched for them. */
const SEARCHED_PHRASINGS = 6;

/** The zone in which Hermes tells the model the date, where its environment or settings name one. */
export function timeZoneOf(desk: Desk): string | undefined {
  const named = namedTimeZone(desk.home.path);
  return named && isTimeZone(named) ? named : undefined;
}

export function circumstancesOf(desk: Desk): Circumstances {
  return {
    // A matcher outlives an edit of config.yaml.
    get timeZone() {
      return timeZoneOf(desk);
    },
  };
}

/** Whether the episode shows what the model itself makes of a request that a reflex could have been given. */
export function showsTheModel(episode: Episode): boolean {
  const { kind, by_reflex, undone, retried, request_exact, shared_chat, ending, steps } = episode;
  const finished = ending === 'replied' || (ending === 'no_reply' && steps.length > 0);
  return (
    kind !== 'subagent' && finished && request_exact && !by_reflex && !undone && !retried && !shared_chat
  );
}

export interface HistoryRow {
  id: string;
  outcome: OutcomeKind;
}

/** Reads episodes, each only once however many patterns ask for it. Rows come newest first, episodes oldest first. */
export type Loader = (rows: HistoryRow[]) => Judged[];

export function loaderFor(desk: Desk): Loader {
  const loaded = new Map<string, Episode>();
  return (rows) => {
    for (const episode of getEpisodes(
      desk,
      rows.flatMap(({ id }) => (loaded.has(id) ? [] : [id])),
    ))
      loaded.set(episode.id, episode);
    return rows.toReversed().flatMap(({ id, outcome }) => {
      const episode = loaded.get(id);
      return episode && showsTheModel(episode) ? [{ episode, outcome }] : [];
    });
  };
}

const OF_JOB = "cron_job = ? AND kind = 'cron' AND NOT by_reflex";

function runsOfJob(desk: Desk, job: string): HistoryRow[] {
  return desk.store
    .sql<HistoryRow>(`SELECT id, outcome FROM episodes CROSS JOIN outcomes ON episode_id = id
       WHERE ${OF_JOB} ORDER BY episodes.at DESC LIMIT ?`)
    .all(job, WINDOW.cron);
}

/** The person's requests that hold a phrasing's own words: those that it fits, and some look-alikes. */
function requestsLike(desk: Desk, file: ReflexFile): HistoryRow[] {
  const globs = file.when.requests.map((source) =>
    parseTemplate(source)
      .literals.map((text) => text.replace(/[*?[]/g, '[$&]'))
      .join('*'),
  );
  // A glob that starts with words reads only its own part of the index.
  const search = desk.store
    .sql<string>(
      'SELECT episode_id FROM filed_requests WHERE person = ? AND key GLOB ? ORDER BY at DESC LIMIT ?',
    )
    .pluck();
  const { person } = file.when.scope;
  const ids = new Set([
    ...globs.flatMap((glob) => search.all(person, glob, WINDOW.turn)),
    ...globs
      .slice(0, SEARCHED_PHRASINGS)
      .flatMap((glob) => search.all(person, `*${glob}*`, WINDOW.lookAlikes)),
  ]);
  const rows = desk.store
    .sql<HistoryRow & { request: string; at: string }>(
      `SELECT episodes.id, outcome, request, episodes.at FROM json_each(?)
       CROSS JOIN filed_requests ON episode_id = value CROSS JOIN episodes ON episodes.id = value
       ORDER BY episodes.at DESC, position DESC`,
    )
    .all(JSON.stringify([...ids]));
  const matcher = buildMatcher([{ file }]);
  const room = { fits: WINDOW.turn, near: WINDOW.lookAlikes };
  return rows.filter(
    ({ request, at }) =>
      room.fits > 0 && room[matcher.match(request, { now: new Date(at) }).fit ? 'fits' : 'near']-- > 0,
  );
}

/** The episodes within the file's scope on which it might fire, oldest first. */
export function historyFor(desk: Desk, file: ReflexFile, load: Loader): Judged[] {
  const { cron_job, cwd } = file.when.scope;
  if (cron_job !== undefined) return load(runsOfJob(desk, cron_job));
  const all = load(requestsLike(desk, file));
  const here = all.filter(({ episode }) => cwd === undefined || episode.cwd === null || episode.cwd === cwd);
  // A folder that history never names has been moved or respelled, and its history is still its own.
  return here.some(({ episode }) => episode.cwd !== null) ? here : all;
}
