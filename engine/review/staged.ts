import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Actor, THE_DESK } from '../../shared/actor.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import { listPending, type PendingFile, type PendingRecord } from '../hermes/pending.ts';
import type { Desk } from '../store/desk.ts';
import { modeOf, readManifest, saveManifest } from '../versions/snapshots.ts';
import { scanHome } from '../versions/scan.ts';
import { snapshotOnDisk } from '../versions/write.ts';
import { filesHolding } from './approved-over.ts';
import { targetOf } from './changes.ts';
import { claimed } from './close.ts';
import {
  addItem,
  auditItem,
  type Change,
  findItem,
  type Item,
  moveItem,
  type StagedRecord,
  saveItem,
  waitingItems,
  withdrawItem,
} from './items.ts';
import { readRecord, replay } from './staged-changes.ts';
import { checkBases } from './staleness.ts';
import { leaveApproved } from './unreviewed.ts';

const HERMES: Actor = { kind: 'agent', name: 'hermes' };

/** Anything can write a record, so none may pass itself off as the operator's or the desk's own. */
const OUR_ORIGINS = /^\W*(operator|you|desk|mined|drafted|recovered|rollback|first_seen)\W*$/i;

/** Who decided a record that was approved or rejected in a Hermes chat. */
export const DECIDED_IN_HERMES = 'hermes';

function freeId(desk: Desk, hermesId: string): string {
  const stem = hermesId
    .replace(/[^\w-]/g, '_')
    .replace(/^-|^$/, '_')
    .slice(0, 64);
  for (let count = 1; ; count++) {
    const id = count === 1 ? stem : `${stem}-${count}`;
    if (!findItem(desk, id)) return id;
  }
}

function headerOf(desk: Desk, record: StagedRecord): Omit<PendingRecord, 'payload'> {
  try {
    return readRecord(desk, record);
  } catch {
    // `replay` gives the cause.
    return { origin: 'unknown', created_at: null };
  }
}

function addStaged(desk: Desk, record: StagedRecord): void {
  const { origin, created_at } = headerOf(desk, record);
  addItem(desk, HERMES, {
    ...replay(desk, record).fields,
    id: freeId(desk, record.id),
    kind: record.subsystem === 'skills' ? 'skill' : 'memory',
    origin: OUR_ORIGINS.test(origin) ? 'unknown' : origin.slice(0, 64),
    created_at: new Date(
      Math.min(desk.now().getTime(), (created_at ?? Number.POSITIVE_INFINITY) * 1000),
    ).toISOString(),
    record,
  });
}

/** The change as it is on disk, if its files have it, beside whatever else has changed. Hermes gives them modes of its own. */
function asApplied(desk: Desk, change: Change): Change[] {
  const now = snapshotOnDisk(desk, targetOf(change));
  if (![...filesHolding(desk, change, now).values()].every(Boolean)) return [];
  const [wanted, found] = [readManifest(desk, change.next), readManifest(desk, now)];
  for (const [path, entry] of wanted)
    if ('blob' in entry) wanted.set(path, { ...entry, mode: modeOf(found.get(path)) ?? entry.mode });
  return [{ ...change, next: change.next && saveManifest(desk, wanted) }];
}

function recordGone(desk: Desk, item: Item): void {
  // The operator's edits outlive the record.
  if (item.edited) return void saveItem(desk, claimed(item));
  if (item.fault?.code === 'unknown_action')
    return withdrawItem(desk, HERMES, item, 'It was decided in Hermes, and the desk cannot tell how.');
  const applied = item.fault ? [] : item.changes.flatMap((change) => asApplied(desk, change));
  const [move, changes, reason] =
    applied.length > 0 && applied.length === item.changes.length
      ? (['approve', applied, 'Approved in Hermes.'] as const)
      : (['reject', item.changes, 'Its record left pending/ without these bytes being written.'] as const);
  const decided = moveItem(desk, HERMES, { ...claimed(item), state: 'pending', changes }, move, reason);
  auditItem(desk, HERMES, move, saveItem(desk, { ...decided, decided_by: DECIDED_IN_HERMES }), reason);
}

function recordRewritten(desk: Desk, item: Item): void {
  const reason = 'Its record was rewritten, and is now another proposal.';
  if (item.edited) saveItem(desk, claimed(item));
  else if (item.fault) withdrawItem(desk, THE_DESK, item, reason);
  else auditItem(desk, THE_DESK, 'expire', moveItem(desk, THE_DESK, claimed(item), 'expire', reason), reason);
}

function takeIn(desk: Desk, file: PendingFile, item: Item | undefined): void {
  if (item?.record?.stamp === file.stamp) return;
  const snapshot = snapshotOnDisk(desk, { kind: 'file', path: file.path });
  if (snapshot === null && existsSync(join(desk.home.path, file.path)))
    throw new Error('It cannot be read, or is too large.');
  if (snapshot === null) return;
  const record = { ...file, snapshot, on_disk: true };
  desk.store.transaction('desk', () => {
    if (item?.record?.snapshot === snapshot) return void saveItem(desk, { ...item, record });
    if (item) recordRewritten(desk, item);
    addStaged(desk, record);
  });
}

/** Mirrors Hermes's `pending/` in the inbox. One bad record blocks no other. The caller holds the inbox's lock. */
export function takeInStaged(desk: Desk): Problem[] {
  const { files, problems } = listPending(desk.home.path);
  const listed = problems.length === 0;
  const held = new Map(
    waitingItems(desk).flatMap((item) => (item.record?.on_disk ? [[item.record.path, item]] : [])),
  );
  const attempt = (path: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      problems.push({ file: join(desk.home.path, path), message: messageOf(error) });
    }
  };
  for (const file of files) {
    attempt(file.path, () => takeIn(desk, file, held.get(file.path)));
    held.delete(file.path);
  }
  const gone = listed ? [...held].sort(([, a], [, b]) => a.created_at.localeCompare(b.created_at)) : [];
  for (const [path, item] of gone)
    attempt(path, () => desk.store.transaction('desk', () => recordGone(desk, item)));
  const approved = gone.flatMap(([, { id }]) => {
    const item = findItem(desk, id);
    return item?.state === 'approved' ? item.changes : [];
  });
  if (approved.length > 0) {
    // Hermes may have written since the last scan.
    scanHome(desk);
    leaveApproved(desk, approved);
    checkBases(desk, true);
  }
  return problems;
}
