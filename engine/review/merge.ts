import { type Actor, requireOperator } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import { SETTINGS_FILE } from '../hermes/cron-definition.ts';
import type { Desk } from '../store/desk.ts';
import {
  changedPaths,
  type ManifestEntry,
  modeOf,
  readManifest,
  sameContent,
  saveBlob,
  saveManifest,
  snapshotText,
} from '../versions/snapshots.ts';
import { currentSnapshot, isEmpty, prefixOf, subjectOf } from './changes.ts';
import { keepUnsaved, unsavedEdits } from './unsaved.ts';
import { auditItem, type Change, expected, getItem, type Item, moveItem } from './items.ts';
import { mergedByField, touchOtherFields } from './jobs/changes.ts';
import { withInbox } from './lock.ts';
import { mergeText, entryText } from './merge-text.ts';
import { actionOf } from './skill-actions.ts';
import { replay } from './staged-changes.ts';
import { describeChanges } from './unreviewed.ts';

/** Where there is no text to merge, the proposal's side stands, and the diff shows what it replaces. */
function mergedEntry(
  desk: Desk,
  proposed?: ManifestEntry,
  base?: ManifestEntry,
  current?: ManifestEntry,
): ManifestEntry | undefined {
  if (!proposed || !current || sameContent(base, current)) return proposed;
  const [ours, old, theirs] = [entryText(desk, proposed), entryText(desk, base), entryText(desk, current)];
  if (ours === null || old === null || theirs === null) return proposed;
  return { blob: saveBlob(desk, Buffer.from(mergeText(ours, old, theirs))), mode: modeOf(current) ?? 0o644 };
}

function merged(desk: Desk, change: Change, from: string | null): Change {
  const subject = subjectOf(desk, change);
  const now = currentSnapshot(desk, change);
  const moved = {
    ...change,
    live: undefined,
    base: now,
    subject_id: subject?.id ?? null,
    path: subject?.path ?? change.path,
  };
  // Disabling a skill that has gone must not bring it back.
  if (change.disabled !== undefined && change.next === change.base)
    return { ...moved, name: subject?.name ?? change.name, next: now };
  if (now === null || change.next === null) return moved;
  const [base, proposed, result] = [
    readManifest(desk, from),
    readManifest(desk, change.next),
    readManifest(desk, now),
  ];
  for (const path of changedPaths(base, proposed)) {
    const entry = mergedEntry(desk, proposed.get(path), base.get(path), result.get(path));
    if (entry) result.set(path, entry);
    else result.delete(path);
  }
  const settings = change.kind === 'job' && mergedByField(desk, now, from, change.next);
  // Neighbouring lines of a job's settings are separate fields, and do not conflict.
  const entry = settings && readManifest(desk, settings).get(SETTINGS_FILE);
  if (entry) result.set(SETTINGS_FILE, entry);
  return { ...moved, next: saveManifest(desk, result) };
}

/** True if the files that a change touches are as they were. A deletion touches every file, new ones too. */
function isUndisturbed(desk: Desk, change: Change): boolean {
  const now = currentSnapshot(desk, change);
  if (now === change.base) return true;
  if (now === null || change.next === null) return false;
  if (change.kind === 'job') return touchOtherFields(desk, change.base, change.next, now);
  const base = readManifest(desk, change.base);
  const theirs = new Set(changedPaths(base, readManifest(desk, now)));
  return !changedPaths(base, readManifest(desk, change.next)).some((path) => theirs.has(path));
}

function replayed(desk: Desk, item: Item): Change[] | null {
  if (!item.record || item.edited) return null;
  const { fields, relative } = replay(desk, item.record);
  return relative && !fields.fault ? fields.changes : null;
}

/** The same change on the current version, where that takes no judgment. */
export function carriedOver(desk: Desk, item: Item): Change[] | null {
  if (!item.changes.every((change) => isUndisturbed(desk, change))) return replayed(desk, item);
  return item.changes.map((change) => merged(desk, change, change.base));
}

/** An unreviewed change is brought up to what is on disk, and still shows everything since the last review. */
function caughtUp(desk: Desk, change: Change): Change {
  const { base: live, next, path } = merged(desk, change, expected(change));
  const from = change.moved_from ?? change.path;
  const moved_from = change.kind === 'skill' && change.base && from !== path ? from : undefined;
  return { ...change, path, moved_from, live, next: change.next === change.live ? live : next };
}

/** What has been put back meanwhile is no longer part of an unreviewed change. */
function settled(desk: Desk, item: Item, changes: Change[]): Partial<Item> {
  const left = changes.filter((change) => change.live !== change.base || !isEmpty({ changes: [change] }));
  return item.form === 'unreviewed' && left.length > 0 ? describeChanges(desk, left) : { changes };
}

function proposedText(desk: Desk, item: Item, path: string): string {
  const change = item.changes.findLast((one) => path.startsWith(prefixOf(item, one)));
  return (change && snapshotText(desk, change.next, path.slice(prefixOf(item, change).length))) ?? '';
}

/** Edits that wait in the editor were made to the old text, and would undo what the merge brought in. */
function mergeUnsaved(desk: Desk, was: Item, next: Item): void {
  const texts = Object.entries(unsavedEdits(desk, was.id)).map(([path, text]) => [
    path,
    mergeText(text, proposedText(desk, was, path), proposedText(desk, next, path)),
  ]);
  keepUnsaved(desk, was.id, Object.fromEntries(texts));
}

/** In a merge of skills, the kept one holds the others' old text: what they have gained since would go unseen. */
function requireAbsorbedUnchanged(desk: Desk, { changes }: Item): void {
  if (changes.every(actionOf)) return;
  const edited = changes.find(
    (one) => actionOf(one) && ![one.base, null].includes(currentSnapshot(desk, one)),
  );
  if (edited)
    throw new Refusal(
      'no_merge',
      `${edited.name} has changed since its text was copied into this proposal. Merge the skills again, for a new one.`,
    );
}

/** Moves a stale proposal onto the current version. Conflicts stay marked in its text, and block approval until settled. */
export function merge(desk: Desk, actor: Actor, id: string): Item {
  requireOperator(actor, 'merge a proposal');
  return withInbox(desk, () =>
    desk.store.transaction('desk', () => {
      const item = getItem(desk, id);
      if (item.state !== 'stale')
        throw new Refusal('not_stale', `Proposal ${id} is ${item.state}, so there is nothing to merge.`);
      requireAbsorbedUnchanged(desk, item);
      const changes =
        item.form === 'unreviewed'
          ? item.changes.map((change) => caughtUp(desk, change))
          : (replayed(desk, item) ?? item.changes.map((change) => merged(desk, change, change.base)));
      // A record that did not apply may now, or may fail for another reason.
      const fields =
        item.fault && item.record ? replay(desk, item.record).fields : settled(desk, item, changes);
      const next = moveItem(desk, actor, { ...item, ...fields }, 'edit', null);
      mergeUnsaved(desk, item, next);
      auditItem(desk, actor, 'merge', next, 'Merged with the current version.');
      return next;
    }),
  );
}
