import type { Episode } from '../../shared/episode.ts';
import { messageOf } from '../../shared/reason.ts';
import { isCorruptPage } from '../hermes/state-damage.ts';
import type { StateReader } from '../hermes/state-reader.ts';
import { readTranscript, type Transcript } from '../hermes/transcript.ts';
import { sqliteCode } from '../sqlite.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { sessionMark } from './changes.ts';
import { countedTime } from './counted-time.ts';
import { type Drafted, draftsOf } from './drafts.ts';
import { type EmptyRun, emptyRunOf, saveEmptyRun } from './empty-runs.ts';
import { sessionEpisodes } from './episodes.ts';
import { withdrawEpisodes } from './forget.ts';
import { identityOf, type Known } from './identity.ts';
import { withoutRepeatedSecrets } from './masking.ts';
import { pluginNotes } from './plugin-notes.ts';
import { markRead, markUnreadable, queueSessions } from './queue.ts';
import { reconcile } from './reconcile.ts';
import { noteSkillText } from './skill-texts.ts';

/** What is kept of a transcript until its batch is saved. */
function outlineOf(transcript: Transcript) {
  const {
    platform,
    sender,
    senderName,
    compacted,
    continues,
    finishesEarlierTurn,
    copiedThrough,
    delegatedBy,
    otherRows,
  } = transcript;
  return {
    platform,
    sender,
    senderName,
    compacted,
    continues,
    finishesEarlierTurn,
    copiedThrough,
    delegatedBy,
    otherRows,
  };
}

type Outline = ReturnType<typeof outlineOf>;

interface Read {
  state: 'read';
  outline: Outline;
  mark: string;
  lastAt: number;
  drafted: Drafted[];
  emptyRun: EmptyRun | undefined;
}

export type SessionRead = { id: string } & (
  | Read
  | { state: 'gone' }
  | { state: 'unreadable'; failure: string }
);

/** Reads one session whole, keeping only what is masked and cut. One bad session does not stop the others. */
export function readSession(desk: Desk, state: StateReader, id: string): SessionRead {
  try {
    const session = state.session(id);
    if (!session) return { id, state: 'gone' };
    const copied = desk.store
      .sql<number>('SELECT copied_through FROM read_sessions WHERE id = ?')
      .pluck()
      .get(id);
    const transcript = readTranscript(desk.home.path, state, session, copied);
    const drafted = withoutRepeatedSecrets(
      draftsOf(transcript, pluginNotes(desk, id), desk.now()),
      transcript.turns,
    );
    const outline = outlineOf(transcript);
    const lastAt = transcript.turns.at(-1)?.lastAt ?? (Number(session.started_at) || 0);
    const emptyRun = transcript.turns.length === 0 ? emptyRunOf(session, desk.now()) : undefined;
    return { id, state: 'read', outline, drafted, emptyRun, mark: sessionMark(state, session), lastAt };
  } catch (error) {
    if (isCorruptPage(error))
      return { id, state: 'unreadable', failure: `the file is damaged (${messageOf(error)})` };
    if (sqliteCode(error)) throw error;
    return { id, state: 'unreadable', failure: maskSecrets(messageOf(error)) };
  }
}

function knownEpisodes(desk: Desk, sessionId: string): Known[] {
  const kept = sessionEpisodes(desk, sessionId).map(
    (episode): Known => ({ id: episode.id, position: episode.position, episode, ...identityOf(episode) }),
  );
  const forgotten = desk.store
    .sql<Known>(
      'SELECT id, position, request_key, first_call, NULL AS episode FROM forgotten_episodes WHERE session_id = ?',
    )
    .all(sessionId);
  return [...kept, ...forgotten].sort((a, b) => a.position - b.position);
}

/** The same, once those that began at a row which is no request have been removed. */
function standingEpisodes(desk: Desk, sessionId: string, { otherRows }: Outline): Known[] {
  const known = knownEpisodes(desk, sessionId);
  const rows = new Map(otherRows.map(({ id, at }) => [id, new Date(at * 1000).toISOString()]));
  const misread = known.filter(({ episode }) => episode && rows.get(episode.message_id) === episode.at);
  withdrawEpisodes(
    desk,
    misread.map(({ id }) => id),
  );
  return known.filter((entry) => !misread.includes(entry));
}

function noteSender({ store }: Desk, { platform, sender, senderName }: Outline): void {
  if (sender && senderName)
    store
      .sql('INSERT OR IGNORE INTO sender_names VALUES (?, ?, ?)')
      .run(platform, sender, maskSecrets(senderName));
}

function absorb(desk: Desk, { id, outline, drafted, emptyRun, mark, lastAt }: SessionRead & Read): Episode[] {
  if (emptyRun && knownEpisodes(desk, id).length === 0) saveEmptyRun(desk, emptyRun);
  const drafts = drafted.map(({ draft }) => draft);
  const { changed: episodes, forgotten } = reconcile(
    drafts,
    standingEpisodes(desk, id, outline),
    outline.compacted,
  );
  for (const { draft, texts } of drafted)
    if (!forgotten.has(draft)) for (const text of texts) noteSkillText(desk, text, draft.at);
  if (episodes.length > 0) noteSender(desk, outline);
  const isAsBefore = () =>
    desk.store.sql('SELECT 1 FROM read_sessions WHERE id = ? AND mark = ?').get(id, mark);
  if (outline.finishesEarlierTurn && outline.continues && !isAsBefore())
    queueSessions(desk, [{ session_id: outline.continues, last_at: lastAt }]);
  desk.store
    .sql(
      `INSERT INTO read_sessions VALUES (?, ?, ?, ?, ?, ?, NULL)
       ON CONFLICT DO UPDATE SET mark = excluded.mark, last_at = excluded.last_at, pruned_at = NULL,
         copied_through = excluded.copied_through, continues = coalesce(excluded.continues, continues),
         delegated_by = coalesce(excluded.delegated_by, delegated_by)`,
    )
    .run(id, mark, lastAt, outline.copiedThrough, outline.continues, outline.delegatedBy);
  return episodes;
}

/** Records a reading, and returns the episodes that it adds or changes for the caller to save. */
export function storeSessionRead(desk: Desk, reading: SessionRead): Episode[] {
  if (reading.state === 'unreadable') {
    markUnreadable(desk, reading.id, reading.failure);
    return [];
  }
  markRead(desk, reading.id);
  if (reading.state === 'read') return absorb(desk, reading);
  desk.store
    .sql("UPDATE read_sessions SET mark = '', pruned_at = coalesce(pruned_at, ?) WHERE id = ?")
    .run(countedTime(desk).toISOString(), reading.id);
  return [];
}
