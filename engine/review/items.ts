import { createHash, randomBytes } from 'node:crypto';
import { type Actor, actorLabel } from '../../shared/actor.ts';
import { type ProposalEvidence, isOffer, isWaiting, OFFERS, type Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import type { PendingFile } from '../hermes/pending.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { remembered } from '../store/remembered.ts';
import { maskSecrets } from '../text/secrets.ts';
import { boundBy } from './reflex/bound.ts';
import { type ProposalAction, stateAfter } from './states.ts';

/** One subject or plain file, from the snapshot that it had to the one proposed; null where it does not exist. */
export interface Change {
  kind: Subject['kind'] | 'file';
  name: string;
  /** Null for a plain file, and for a subject that does not exist yet. */
  subject_id: string | null;
  path: string;
  /** Where a skill was before it was moved without review. */
  moved_from?: string;
  base: string | null;
  next: string | null;
  /** A skill that goes is moved into Hermes's archive. */
  archive?: true;
  /** Whether the skill is to be disabled in Hermes's configuration, or enabled. */
  disabled?: boolean;
  /** What went live without review, and is on disk in place of `base`. */
  live?: string | null;
  /** A candidate's file as it was mined, before any edit. */
  mined?: string | null;
  /** For a new skill's suite: the snapshot that the operator has approved ahead of the skill. */
  approved?: string | null;
}

/** The record in Hermes's `pending/` that a proposal came from. */
export interface StagedRecord extends PendingFile {
  /** Its bytes, which outlive the file. */
  snapshot: string;
  /** False once it has left `pending/`. */
  on_disk: boolean;
}

/** A proposal as it is stored. */
export interface Item extends Omit<Proposal, 'staged' | 'expires_at' | 'backtest_failed'> {
  changes: Change[];
  evidence: ProposalEvidence;
  record: StagedRecord | null;
  /** For an offer or a candidate, what its maker calls the evidence behind it. */
  source_key: string | null;
  /** The operator has seen these bytes, so from now on they never change by themselves. */
  opened: boolean;
  /** When the inbox first listed it, in counted time. */
  shown_at: string | null;
}

/** What must be on disk for a change to apply. */
export function expected({ base, live }: Change): string | null {
  return live === undefined ? base : live;
}

const JSON_COLUMNS = ['changes', 'evidence', 'record', 'fault'] as const;
type Row = Record<string, string | number | null>;

function fromRow(row: Row): Item {
  const item: Record<string, unknown> = row;
  for (const column of JSON_COLUMNS) item[column] = JSON.parse(String(row[column]));
  return Object.assign(item, { edited: row.edited === 1, opened: row.opened === 1 }) as unknown as Item;
}

export function findItem(desk: Desk, id: string): Item | undefined {
  const row = desk.store.sql<Row>('SELECT * FROM proposals WHERE id = ?').get(id);
  return row && fromRow(row);
}

export function getItem(desk: Desk, id: string): Item {
  const item = findItem(desk, id);
  if (!item)
    throw new Refusal('no_such_proposal', `There is no proposal ${id}.`, '`reflex-desk inbox` lists them.');
  return item;
}

function waitingWhere({ store }: Desk, condition: string, ...values: unknown[]): Item[] {
  return store
    .sql<Row>(
      `SELECT * FROM proposals WHERE state IN ('pending', 'stale') AND ${condition} ORDER BY created_at DESC, rowid`,
    )
    .all(...values)
    .map(fromRow);
}

const waiting = remembered('desk', (desk) => waitingWhere(desk, '1'));

/** Pending and stale proposals, newest first. */
export function waitingItems(desk: Desk): Item[] {
  return [...waiting(desk)];
}

/** Asked after every turn, so the hundreds of others are not read. */
export function waitingOffers(desk: Desk): Item[] {
  return waitingWhere(desk, 'form IN (SELECT value FROM json_each(?))', JSON.stringify(OFFERS));
}

/** The unreviewed changes whose maker is not known. This too is asked after every turn. */
export function untracedItems(desk: Desk): Item[] {
  return waitingWhere(desk, "form = 'unreviewed' AND origin = 'disk'");
}

/** The others, latest decision first. */
export function decidedItems(desk: Desk, limit: number): Item[] {
  return desk.store
    .sql<Row>(
      "SELECT * FROM proposals WHERE state NOT IN ('pending', 'stale') ORDER BY decided_at DESC LIMIT ?",
    )
    .all(limit)
    .map(fromRow);
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

type Unhashed = Omit<Item, 'hash'> & Partial<Pick<Item, 'hash'>>;

/** A reflex's hash also covers what its approval binds: as it is now while it waits, as it was once it is decided. */
function hashOf(desk: Desk, item: Unhashed): string {
  const bytes = item.changes.map(({ path, base, next, archive, disabled }) =>
    archive || disabled !== undefined ? [path, base, next, { archive, disabled }] : [path, base, next],
  );
  if (isOffer(item)) return digest([bytes, item.source_key]);
  if (item.kind === 'reflex' && !isWaiting(item) && item.hash) return item.hash;
  const bound = boundBy(desk, item);
  return digest(bound ? [bytes, bound] : bytes);
}

/** Nothing announces an edit to a script, so a reflex's hash is taken afresh whenever it is shown or approved. */
export function rehashed(desk: Desk, item: Item): Item {
  const hash = item.kind === 'reflex' ? hashOf(desk, item) : item.hash;
  if (hash === item.hash) return item;
  desk.store
    .sql("UPDATE proposals SET hash = ? WHERE id = ? AND hash = ? AND state IN ('pending', 'stale')")
    .run(hash, item.id, item.hash);
  return getItem(desk, item.id);
}

/** Stores an item, under the hash of the bytes that it now holds. */
export function saveItem(desk: Desk, unhashed: Unhashed): Item {
  const item = { ...unhashed, hash: hashOf(desk, unhashed) };
  const texts = JSON_COLUMNS.map((column) => [column, JSON.stringify(item[column])]);
  const row: Row = { ...item, ...Object.fromEntries(texts), edited: +item.edited, opened: +item.opened };
  const columns = Object.keys(row).sort();
  desk.store
    .sql(
      `INSERT INTO proposals (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})
       ON CONFLICT (id) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join()}`,
    )
    .run(row);
  return item;
}

/** What the audit log keeps about a proposal: which one, and which bytes. */
export function auditDetail(item: Item): Record<string, unknown> {
  const bytes = item.changes.map(({ path, base, next, disabled }) => ({ path, base, next, disabled }));
  const skill = item.skill ?? (item.kind === 'skill' ? item.subject : undefined);
  return { proposal: item.id, hash: item.hash, bytes, skill };
}

export function auditItem(desk: Desk, actor: Actor, action: string, item: Item, reason: string): void {
  audit(desk, actor, { action, subject: item.subject, reason, detail: auditDetail(item) });
}

export type NewItem = Pick<Item, 'kind' | 'subject' | 'origin' | 'summary' | 'changes'> & Partial<Item>;

export function addItem(desk: Desk, actor: Actor, fields: NewItem): Item {
  return desk.store.transaction('desk', () => {
    const item = saveItem(desk, {
      form: 'change',
      skill: null,
      state: 'pending',
      evidence: { episodes: [], notes: [] },
      record: null,
      source_key: null,
      fault: null,
      edited: false,
      opened: false,
      created_at: desk.now().toISOString(),
      shown_at: null,
      decided_at: null,
      decided_by: null,
      reason: null,
      waiver: null,
      ...fields,
      id: fields.id ?? randomBytes(4).toString('hex'),
      summary: maskSecrets(fields.summary).slice(0, 500),
    });
    // A summary may quote its episodes, which could then never be forgotten.
    const { length } = item.evidence.episodes;
    const drawn = length > 0 && !isOffer(item) && !item.record;
    auditItem(desk, actor, 'propose', item, drawn ? `Made from ${plural(length, 'episode')}` : item.summary);
    return item;
  });
}

/** Makes one move of the state table, with who decided and why. The caller writes the audit entry. */
export function moveItem(
  desk: Desk,
  actor: Actor,
  item: Item,
  move: ProposalAction,
  reason: string | null,
): Item {
  const state = stateAfter(item, move);
  const decision = isWaiting({ state })
    ? { decided_at: null, decided_by: null }
    : { decided_at: desk.now().toISOString(), decided_by: actorLabel(actor) };
  // One that comes back gets its full time again before it expires.
  const shown_at = isWaiting(item) || !isWaiting({ state }) ? item.shown_at : null;
  return saveItem(desk, { ...item, ...decision, state, reason, shown_at });
}

/** Takes back an item that the desk offered and that no longer holds. Nobody decided it, so it can come again. */
export function withdrawItem(desk: Desk, actor: Actor, item: Item, reason: string): void {
  desk.store.transaction('desk', () => {
    desk.store.sql('DELETE FROM proposals WHERE id = ?').run(item.id);
    auditItem(desk, actor, 'withdraw', item, reason);
  });
}
