import type { Episode } from '../../shared/episode.ts';
import { groupBy } from '../../shared/group-by.ts';
import { DAY_MS } from '../../shared/time.ts';
import { getEpisodes } from '../episodes/episodes.ts';
import { quotable } from '../episodes/quotable.ts';
import { outputOf } from '../hermes/tool-output.ts';
import { meansSilence } from '../hermes/turn.ts';
import { piecesOf } from '../reflexes/learn/branches/pieces.ts';
import type { Desk } from '../store/desk.ts';
import { shortHash } from '../text/short-hash.ts';
import { FROM_DOUBTFUL } from './opinion.ts';

/** An episode for the second opinion, and the key under which it is remembered as read. */
export interface Reading {
  key: string;
  episode: Episode;
}

const RECENT_MS = 7 * DAY_MS;
/** The person's next turn often settles the matter for nothing. */
const WAIT_MS = 1_800_000;
const RUNS_OF_A_JOB = 40;
/** A job whose output is never the same twice would otherwise take the whole budget. */
const SHAPES_A_DAY = 3;
const LINES_OF_AN_OUTPUT = 60;

const lineShape = (line: string): string =>
  piecesOf(line.trim())
    .map(({ kind, text }) => (kind === 'text' ? text : '#'))
    .join('')
    .replace(/\s+/g, ' ');

/** The same for runs whose scripts and steps printed the same kinds of line, and that both spoke or both kept silent. */
function shapeKey({ cron_job, inputs, steps, reply }: Episode): string {
  const outputs = [
    ...inputs.filter(({ name }) => name === 'script').map(({ output }) => output),
    ...steps.map(({ tool, result }) => (result ? outputOf(tool, result) : '')),
  ];
  const shapes = new Set(outputs.flatMap((output) => output.split('\n', LINES_OF_AN_OUTPUT).map(lineShape)));
  return shortHash(JSON.stringify([cron_job, meansSilence(reply ?? ''), [...shapes].sort()]));
}

const time = (desk: Desk, ago: number): string => new Date(desk.now().getTime() - ago).toISOString();

/** The most doubtful first, and mere conversation last. */
function chatTurns(desk: Desk, most: number): Reading[] {
  const ids = desk.store.sql<string>(
    `SELECT id ${FROM_DOUBTFUL} AND o.at BETWEEN ? AND ? AND kind = 'turn' AND id NOT IN (SELECT key FROM opinions_asked)
     ORDER BY findings ->> 'status' = 'idle', abs(probability - 0.5), o.at DESC LIMIT ?`,
  );
  return getEpisodes(desk, ids.pluck().all(time(desk, RECENT_MS), time(desk, WAIT_MS), most)).map(
    (episode) => ({
      key: episode.id,
      episode,
    }),
  );
}

function newShapes(desk: Desk, today: number): Reading[] {
  const { store } = desk;
  const runs = store.sql<{ id: string; job: string }>(
    `SELECT id, cron_job AS job ${FROM_DOUBTFUL} AND o.at >= ? AND kind = 'cron' AND NOT by_reflex ORDER BY o.at DESC`,
  );
  const wasRead = store.sql('SELECT 1 FROM opinions_asked WHERE key = ?');
  const readToday = store.sql<number>('SELECT count(*) FROM opinions_asked WHERE job = ? AND at >= ?');
  return [...groupBy(runs.all(time(desk, RECENT_MS)), ({ job }) => job)].flatMap(([job, own]) => {
    const left = SHAPES_A_DAY - (readToday.pluck().get(job, today) ?? 0);
    if (left <= 0) return [];
    const latest = getEpisodes(
      desk,
      own.slice(0, RUNS_OF_A_JOB).map(({ id }) => id),
    );
    return [...groupBy(latest, shapeKey)]
      .flatMap(([key, [episode]]) => (episode && !wasRead.get(key) ? { key, episode } : []))
      .slice(0, left);
  });
}

/** Recent doubtful chat turns, and one run for each shape of a job's output that has not been read, taken in turn. */
export function worthReading(desk: Desk, today: number, most: number): Reading[] {
  const [turns, runs] = [chatTurns(desk, most), newShapes(desk, today)];
  const mixed = Array.from({ length: most }, (_, index) => [turns[index] ?? [], runs[index] ?? []]).flat(2);
  const allowed = new Set(
    quotable(
      desk,
      mixed.map(({ episode }) => episode),
    ),
  );
  return mixed.filter(({ episode }) => allowed.has(episode)).slice(0, most);
}
