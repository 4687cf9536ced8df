import type { Episode, SkillLoad } from '../../shared/episode.ts';
import { isKind, type ToolKind, toolsOf } from '../../shared/hermes/tools.ts';
import type { Revisions } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { type Body, unpackBody } from './body.ts';

type Flag = 'shared_chat' | 'request_exact' | 'undone' | 'retried' | 'by_reflex' | 'usage_exact';
type Row = Omit<Episode, Flag | 'skills' | keyof Body> &
  Record<Flag, number> & { skills: string; body: Buffer };

const SELECT = `
  SELECT e.*, body,
    (SELECT json_group_array(json_object('name', skill, 'via', via, 'text_hash', text_hash) ORDER BY position)
     FROM episode_skills WHERE episode_id = e.id) AS skills
  FROM episodes e CROSS JOIN episode_bodies USING (seq)`;

const SELECT_ONE = `${SELECT} WHERE e.id = ?`;

function episodeOf(row: Row): Episode {
  const { steps, reply, inputs, notices } = unpackBody(row.body);
  return {
    id: row.id,
    session_id: row.session_id,
    message_id: row.message_id,
    position: row.position,
    kind: row.kind,
    at: row.at,
    duration_ms: row.duration_ms,
    platform: row.platform,
    sender: row.sender,
    shared_chat: row.shared_chat === 1,
    cron_job: row.cron_job,
    cwd: row.cwd,
    model: row.model,
    request: row.request,
    request_exact: row.request_exact === 1,
    inputs,
    notices,
    unknown_shape: row.unknown_shape,
    skills: JSON.parse(row.skills) as SkillLoad[],
    steps,
    reply,
    ending: row.ending,
    undone: row.undone === 1,
    retried: row.retried === 1,
    by_reflex: row.by_reflex === 1,
    api_calls: row.api_calls,
    tokens: row.tokens,
    cost_usd: row.cost_usd,
    usage_exact: row.usage_exact === 1,
  };
}

export function getEpisode(desk: Desk, id: string): Episode | undefined {
  const row = desk.store.sql<Row>(SELECT_ONE).get(id);
  return row && episodeOf(row);
}

/** In the order asked for, without those that are unknown or forgotten. */
export function getEpisodes(desk: Desk, ids: string[]): Episode[] {
  return desk.store.reading(() => ids.flatMap((id) => getEpisode(desk, id) ?? []));
}

export function sessionEpisodes(desk: Desk, sessionId: string): Episode[] {
  return desk.store
    .sql<Row>(`${SELECT} WHERE session_id = ? ORDER BY e.position`)
    .all(sessionId)
    .map(episodeOf);
}

/** The session in which a conversation went on after compaction or a branch, if any. */
export function nextSession(desk: Desk, sessionId: string): string | undefined {
  return desk.store
    .sql<string>('SELECT id FROM read_sessions WHERE continues = ? ORDER BY id')
    .pluck()
    .get(sessionId);
}

/** The session that this one went on from, if any. */
export function previousSession(desk: Desk, sessionId: string): string | undefined {
  return (
    desk.store
      .sql<string | null>('SELECT continues FROM read_sessions WHERE id = ?')
      .pluck()
      .get(sessionId) ?? undefined
  );
}

/** An SQL condition: the episode called a tool of one of these kinds. */
export function calledSql(...kinds: ToolKind[]): string {
  return `(${toolsOf(...kinds)
    .map((tool) => `instr(tools, '"${tool}"')`)
    .join(' OR ')})`;
}

const goalsOf = ({ steps }: Episode): string[] =>
  steps.filter((step) => isKind(step, 'delegate')).map((step) => JSON.stringify(step.args));

/** The work of the sub-agents that an episode dispatched. */
export function delegatedEpisodes(desk: Desk, episode: Episode): Episode[] {
  if (goalsOf(episode).length === 0) return [];
  const turns = desk.store
    .sql<Row>(`${SELECT} WHERE session_id = ? AND ${calledSql('delegate')} ORDER BY e.position`)
    .all(episode.session_id)
    .map(episodeOf)
    .map((turn) => ({ id: turn.id, at: turn.at, goals: goalsOf(turn) }));
  // Two turns may set the same goal.
  const dispatcherOf = ({ request, at }: Row): string | undefined => {
    const quoted = JSON.stringify(request).slice(1, -1);
    const asking = turns.filter(({ goals }) => goals.some((goal) => goal.includes(quoted)));
    return (asking.findLast((turn) => turn.at <= at) ?? asking[0])?.id;
  };
  return desk.store
    .sql<Row>(
      `${SELECT} WHERE session_id IN (SELECT id FROM read_sessions WHERE delegated_by = ?) ORDER BY at`,
    )
    .all(episode.session_id)
    .filter((row) => dispatcherOf(row) === episode.id)
    .map(episodeOf);
}

const IN_REVISIONS = 'revision > @after AND revision <= @through ORDER BY revision';

/** The episodes that were added or changed in these revisions, oldest change first. */
export function changedEpisodes(desk: Desk, revisions: Revisions): Episode[] {
  return desk.store.sql<Row>(`${SELECT} WHERE ${IN_REVISIONS}`).all(revisions).map(episodeOf);
}

/** Forgetting takes its revisions from the same counter. */
export function forgottenEpisodes(desk: Desk, revisions: Revisions): Pick<Episode, 'id' | 'session_id'>[] {
  return desk.store
    .sql<Pick<Episode, 'id' | 'session_id'>>(
      `SELECT id, session_id FROM forgotten_episodes WHERE ${IN_REVISIONS}`,
    )
    .all(revisions);
}

export function latestRevision(desk: Desk): number {
  return (
    desk.store
      .sql<number>(
        `SELECT max(coalesce((SELECT max(revision) FROM episode_rows), 0),
                  coalesce((SELECT max(revision) FROM forgotten_episodes), 0))`,
      )
      .pluck()
      .get() ?? 0
  );
}

export function episodeIdsSince(desk: Desk, since: string): string[] {
  return desk.store.sql<string>('SELECT id FROM episodes WHERE at >= ?').pluck().all(since);
}
