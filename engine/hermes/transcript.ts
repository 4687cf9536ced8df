import { withoutCopies } from './copies.ts';
import { promptOfJob } from './cron.ts';
import { jsonOrNull, type Message } from './messages.ts';
import { besideSummary } from './notices.ts';
import type { ModelSpan, SessionRow, StateReader } from './state-reader.ts';
import { rowsBeforeFirstRequest, type Turn, turnsOf } from './turns.ts';
import { isMapping } from './yaml.ts';

/** One of Hermes's sessions, with each of its own turns once. */
export interface Transcript {
  id: string;
  kind: 'turn' | 'cron' | 'subagent';
  platform: string;
  sender: string | null;
  senderName: string | null;
  sharedChat: boolean;
  cronJob: string | null;
  cwd: string | null;
  model: string | null;
  /** Filled in only where the session had several turns, and so a chance to switch. */
  models: ModelSpan[];
  ended: boolean;
  /** False for Hermes 0.10, whose stamps tell nothing about durations. */
  timed: boolean;
  tokens: number;
  costUsd: number | null;
  turns: Turn[];
  /** Its own `user` rows that begin no turn. An earlier release may have taken one for a request. */
  otherRows: Pick<Message, 'id' | 'at'>[];
  /** The session that it goes on from, after compaction or a branch. */
  continues: string | null;
  /** That session's turns. */
  earlierTurns: Turn[];
  /** Its first rows finish the last of those turns. */
  finishesEarlierTurn: boolean;
  /** Its rows up to this id are copies of that session's. */
  copiedThrough: number;
  delegatedBy: string | null;
  /** Compaction has run, so turns may be missing that nobody undid. */
  compacted: boolean;
}

const CRON_SESSION = /^cron_(.+)_\d{8}_\d{6}$/;
const PRIVATE_CHATS = new Set(['dm', 'private', 'direct']);
const LONGEST_LINEAGE = 50;

type Relation = 'none' | 'continues' | 'delegated';

function relationOf(state: StateReader, session: SessionRow, parent: SessionRow | undefined): Relation {
  const config = parent ? jsonOrNull(session.model_config ?? '') : null;
  const marks = isMapping(config) ? config : {};
  if (!parent || marks._reset_from) return 'none';
  if (marks._branched_from) return 'continues';
  const parentWasOpen = (parent.ended_at ?? Infinity) > (session.started_at ?? 0);
  if (parent.end_reason === 'compression' && !parentWasOpen) return 'continues';
  // Hermes 0.10 does not mark a sub-agent; only there does a child start while its parent goes on.
  const unmarked = !state.stampsLive && parentWasOpen;
  return marks._delegate_from || session.source === 'subagent' || unmarked ? 'delegated' : 'continues';
}

function parentOf(state: StateReader, { id, parent_session_id: parent }: SessionRow): SessionRow | undefined {
  return parent && parent !== id ? state.session(parent) : undefined;
}

function isUnfinished(messages: Message[]): boolean {
  const last = messages.at(-1);
  return last !== undefined && (last.role !== 'assistant' || last.calls.length > 0);
}

/** Compaction into a child session can strike in mid-turn; the turn's other rows are then in the child. */
function rowsInSuccessors(
  state: StateReader,
  session: SessionRow,
  messages: Message[],
  depth = 0,
): Message[] {
  if (session.end_reason !== 'compression' || !isUnfinished(messages) || depth > LONGEST_LINEAGE) return [];
  const child = state.children(session.id).findLast((row) => relationOf(state, row, session) === 'continues');
  if (!child) return [];
  const rows = state.messages(child.id);
  const own = withoutCopies(rows, messages);
  const lead = rowsBeforeFirstRequest(own);
  return lead.length < own.length ? lead : [...lead, ...rowsInSuccessors(state, child, rows, depth + 1)];
}

function costOf({ actual_cost_usd, estimated_cost_usd, cost_status }: SessionRow): number | null {
  const cost = Number(actual_cost_usd) || Number(estimated_cost_usd) || 0;
  // A model with no known price is recorded as costing nothing.
  return cost > 0 || (cost_status && cost_status !== 'unknown') ? cost : null;
}

function tokensOf(row: SessionRow): number {
  const counts = [row.input_tokens, row.output_tokens, row.cache_read_tokens, row.cache_write_tokens];
  return counts.reduce<number>((sum, count) => sum + (Number(count) || 0), 0);
}

/** Who spoke, and where. A child made by compaction may lack what its parent recorded. */
function settingOf(session: SessionRow, before: SessionRow | undefined, messages: Message[]) {
  const chatType = session.chat_type ?? before?.chat_type;
  const sharedChat =
    (!!chatType && !PRIVATE_CHATS.has(chatType)) || messages.some((message) => message.observed);
  return {
    // Later releases record `hermes chat -q` and `-z` as `oneshot`, and still tell a plugin `cli`.
    platform: session.source === 'oneshot' ? 'cli' : (session.source ?? 'unknown'),
    sender: session.user_id || before?.user_id || null,
    senderName: sharedChat ? null : (session.display_name ?? null),
    sharedChat,
    cronJob: CRON_SESSION.exec(session.id)?.[1] ?? CRON_SESSION.exec(before?.id ?? '')?.[1] ?? null,
    cwd: session.cwd ?? before?.cwd ?? null,
  };
}

/** `copiedThrough` is from an earlier reading: once Hermes prunes a parent, nothing else marks its copies. */
export function readTranscript(
  homePath: string,
  state: StateReader,
  session: SessionRow,
  copiedThrough = 0,
): Transcript {
  const parent = parentOf(state, session);
  const relation = relationOf(state, session, parent);
  const before = relation === 'continues' ? parent : undefined;
  const all = state.messages(session.id);
  const inherited = before ? state.messages(before.id) : all.filter((message) => message.id <= copiedThrough);
  const messages = before ? all : all.slice(inherited.length);
  const own = withoutCopies(messages, inherited);
  const setting = settingOf(session, before, all);
  const jobPrompt = promptOfJob(homePath, setting.cronJob);
  const turns = turnsOf([...own, ...rowsInSuccessors(state, session, all)], state.stampsLive, jobPrompt);
  const requests = new Set(turns.map(({ messageId }) => messageId));
  const delegated = relation === 'delegated' || session.source === 'subagent';
  const firstOwn = own[0]?.id ?? Infinity;
  return {
    id: session.id,
    kind: delegated ? 'subagent' : session.source === 'cron' ? 'cron' : 'turn',
    platform: delegated ? 'subagent' : setting.platform,
    sender: delegated ? null : setting.sender,
    senderName: setting.senderName,
    sharedChat: setting.sharedChat,
    cronJob: delegated ? null : setting.cronJob,
    cwd: setting.cwd,
    model: session.model,
    models: turns.length > 1 ? state.models(session.id) : [],
    ended: session.ended_at !== null,
    timed: state.stampsLive,
    tokens: tokensOf(session),
    costUsd: costOf(session),
    turns,
    otherRows: own.flatMap(({ id, at, role }) => (role === 'user' && !requests.has(id) ? { id, at } : [])),
    continues: before?.id ?? null,
    earlierTurns: turnsOf(withoutCopies(inherited, []), state.stampsLive, jobPrompt),
    finishesEarlierTurn: before !== undefined && own.length > 0 && firstOwn !== turns[0]?.messageId,
    copiedThrough: inherited.length > 0 ? (all.findLast((message) => message.id < firstOwn)?.id ?? 0) : 0,
    delegatedBy: relation === 'delegated' ? (parent?.id ?? null) : null,
    compacted: all.some((message) => message.flaggedSummary || besideSummary(message.text) !== null),
  };
}
