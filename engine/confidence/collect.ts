import { groupBy } from '../../shared/group-by.ts';
import type { RecordKey } from '../../shared/record.ts';
import { episodesForgottenSince, getEpisode } from '../episodes/episodes.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass } from '../store/pass.ts';
import { sha256 } from '../versions/snapshots.ts';
import { retotalDays } from './day-totals.ts';
import { incidentOf } from '../outcomes/incident.ts';
import { recordSkillCalls } from './skill-calls.ts';

const BATCH = 500;

interface Change {
  id: string;
  revision: number;
}

/** A row of `uses` that was added or removed. */
interface Touched {
  kind: RecordKey['kind'] | 'all';
  name: string;
  at: number;
}

/** What the desk looks at in an episode's row, and then the columns that `uses` copies as they are. */
type Row = [
  at: string,
  cron_job: string | null,
  prompt: string,
  skills: string,
  tools: string,
  troubled: number,
  ...copied: unknown[],
];

const COPIED = `position, episode_id, session_id, outcome, confirmed, model, platform, sender, shared_chat, by_reflex,
  api_calls, tool_calls, errors, tokens, cost_usd, usage_exact, duration_ms`;

const READ = `SELECT e.at, cron_job, iif(cron_job IS NULL, '', request),
    (SELECT json_group_array(json_array(skill, text_hash, via)) FROM episode_skills s WHERE s.episode_id = e.id),
    tools, outcome = 'failure' OR errors > 0, ${COPIED}
  FROM episodes e JOIN outcomes ON episode_id = e.id WHERE e.id = ?`;

const WRITE = `INSERT INTO uses (kind, name, text_hash, carried, at, tools, incident, ${COPIED})
  VALUES (?, ?, ?, ?, ?, ?, ?, ${COPIED.replace(/\w+/g, '?')})`;

function removeUses(desk: Desk, id: string): Touched[] {
  const removed = desk.store.sql<Touched>('SELECT kind, name, at FROM uses WHERE episode_id = ?').all(id);
  if (removed.length === 0) return [];
  desk.store.sql('DELETE FROM uses WHERE episode_id = ?').run(id);
  desk.store.sql('DELETE FROM skill_calls WHERE episode_id = ?').run(id);
  return removed;
}

function addUses(desk: Desk, id: string): Touched[] {
  const row = desk.store.sql<Row>(READ).raw().get(id);
  if (!row) return [];
  const [time, cron_job, prompt, skills, tools, troubled, ...copied] = row;
  const uses = (JSON.parse(skills) as [string, string | null, string][]).map(
    ([name, text_hash, via]): RecordKey & { text_hash: string | null; carried: boolean } => ({
      kind: 'skill',
      name,
      text_hash,
      carried: via === 'carried',
    }),
  );
  // A job's instructions are its prompt and the skills that it loads.
  if (cron_job)
    uses.push({
      kind: 'cron',
      name: cron_job,
      text_hash: sha256(prompt + skills).slice(0, 16),
      carried: false,
    });

  // Most episodes are clean cron runs, whose steps need not be unpacked.
  const episode =
    (troubled && uses.length > 0) || tools.includes('"skill_') ? getEpisode(desk, id) : undefined;
  if (episode) recordSkillCalls(desk, episode);
  const outcome = episode && troubled ? outcomeOf(desk, id) : null;
  const incident = episode && outcome ? incidentOf(episode, outcome) : null;

  const [write, at] = [desk.store.sql(WRITE), Date.parse(time)];
  write.run('all', '', null, 0, at, '', null, copied);
  for (const { kind, name, text_hash, carried } of uses) {
    write.run(
      kind,
      name,
      text_hash,
      Number(carried),
      at,
      tools,
      incident && JSON.stringify(incident),
      copied,
    );
  }
  return [{ kind: 'all', name: '', at }, ...uses.map(({ kind, name }) => ({ kind, name, at }))];
}

function noteChanges(desk: Desk, touched: Touched[]): void {
  retotalDays(
    desk,
    touched.map(({ at }) => at),
  );
  const changed = touched.filter(({ kind }) => kind !== 'all');
  const note = desk.store.sql(
    'INSERT INTO records (kind, name, changes) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET changes = changes + excluded.changes',
  );
  for (const alike of groupBy(changed, ({ kind, name }) => `${kind}:${name}`).values())
    note.run(alike[0]?.kind, alike[0]?.name, alike.length);
}

/** Applies what changed after a cursor, a batch to a transaction, and says whether any is left. */
function follow(
  desk: Desk,
  pass: Pass,
  cursor: string,
  after: (revision: number) => Change[],
  apply: (id: string) => Touched[],
): boolean {
  for (;;) {
    const changes = after(Number(readCursor(desk, cursor) ?? 0));
    const last = changes.at(-1);
    if (!last) return false;
    desk.store.transaction('derived', () => {
      noteChanges(
        desk,
        changes.flatMap(({ id }) => apply(id)),
      );
      writeCursor(desk, cursor, `${last.revision}`);
    });
    if (pass.shouldYield()) return true;
  }
}

/** Brings the `uses` table up to date, and says whether work is left. An outcome's revision rises with its episode's. */
export function collectUses(desk: Desk, pass: Pass): boolean {
  const forgotten = (revision: number) => episodesForgottenSince(desk, revision, BATCH);
  const judged = (revision: number) =>
    desk.store
      .sql<Change>(
        'SELECT episode_id AS id, revision FROM outcomes WHERE revision > ? ORDER BY revision LIMIT ?',
      )
      .all(revision, BATCH);
  const replace = (id: string) => [...removeUses(desk, id), ...addUses(desk, id)];
  return (
    follow(desk, pass, 'uses:forgotten', forgotten, (id) => removeUses(desk, id)) ||
    follow(desk, pass, 'uses:judged', judged, replace)
  );
}
