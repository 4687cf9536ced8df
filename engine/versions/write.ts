import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Actor, actorLabel } from '../../shared/actor.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import type { Version } from '../../shared/version.ts';
import { withUsageLock } from '../hermes/curator.ts';
import { withJobsLock } from '../hermes/file-lock.ts';
import { CONFIG_FILE } from '../hermes/layout.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { type ArchiveMove, archiveMoves, curatorChanges } from './archive.ts';
import { captureAt, nameOf, remember } from './capture.ts';
import { hasBeenScanned, moveChildren, recordChanges, versionDetail } from './changes.ts';
import { type ConfigEdit, configSteps, recordConfigEdit } from './config-edits.ts';
import { appendVersion, historyOf } from './history.ts';
import { carryOut, closeIntent, type Intent, journal, undoIntent, withWriteLock } from './intent.ts';
import { jobSteps } from './job-steps.ts';
import { restoreEmptyFolders } from './left-out.ts';
import { type FileSetChange, intentOf, type Planned, plan } from './plan.ts';
import { blobOf, changedPaths, type Manifest, readManifest, sameContent, saveManifest } from './snapshots.ts';
import { changedMeanwhile, removeIfEmpty } from './steps.ts';
import { addSubject, childrenOf, getSubject, newSubjectId, subjectAt } from './subjects.ts';
import { isLink, locate, type Target } from './target.ts';

export interface Write {
  changes: FileSetChange[];
  config?: ConfigEdit;
  /** For the new versions: where the bytes came from. */
  origin: string;
  /** For the audit log, which gets one entry for each subject, or one in all if only plain files change. */
  action: string;
  reason: string;
  /** Added to each entry, such as the proposal's id. */
  detail?: Record<string, unknown>;
  /** What the entry is about when only plain files change; by default the first one's path. */
  subject?: string;
  /** Runs in the transaction that commits the write. If it throws, the files are put back. */
  alsoCommit?: (versions: Version[]) => void;
}

/** Snapshots what is at a target now, for use as a change's `base`. */
export function snapshotOnDisk(desk: Desk, target: Target): string | null {
  const { kind, path, subject } = locate(desk, target);
  return captureAt(desk, kind, path, subject?.snapshot ?? null).snapshot;
}

function withChildren(desk: Desk, changes: FileSetChange[]): FileSetChange[] {
  const places = changes.map((change) => locate(desk, change));
  const children = places.flatMap(({ subject, path }, index) => {
    if (!subject || changes[index]?.next !== null || isLink(resolve(desk.home.path, path))) return [];
    return childrenOf(desk, subject.id).filter(
      (child) => child.present && !places.some((place) => place.path === child.path),
    );
  });
  return [...changes, ...children.map((child) => ({ subject: child.id, base: child.snapshot, next: null }))];
}

/** History must hold what is displaced, even if no scan has seen it yet. */
function recordUnseen(desk: Desk, changes: FileSetChange[]): void {
  const unseen = (change: FileSetChange): boolean => {
    const { kind, subject } = locate(desk, change);
    return (
      kind !== 'file' &&
      (!hasBeenScanned(desk) || change.next === null || change.base !== (subject?.snapshot ?? null))
    );
  };
  if (changes.some(unseen)) recordChanges(desk);
}

function planAll(desk: Desk, changes: FileSetChange[], moves: ArchiveMove[]): Planned[] {
  const all = [...withChildren(desk, changes), ...curatorChanges(desk, moves)];
  const plans = all.map((change) => plan(desk, change, moves));
  if (new Set(plans.map(({ path }) => path)).size < plans.length)
    throw new Error('A write names one path twice.');
  for (const { within, path, change } of plans) {
    if (within === undefined || change.next === null) continue;
    const skill = plans.find((other) => other.path === within);
    if (skill ? skill.change.next === null : !existsSync(resolve(desk.home.path, within, SKILL_FILE)))
      throw new Refusal(
        'no_skill',
        `${path} needs its skill, and ${within} is not there. Restore the skill first.`,
      );
  }
  return plans;
}

/** Reads the whole subject back: an edit to a file that we did not touch must not pass as reviewed either. */
function readBack(desk: Desk, planned: Planned, path: string): ReturnType<typeof captureAt> {
  const { kind, change, displaced } = planned;
  const written = captureAt(desk, kind, path, change.next);
  if (kind === 'job' && written.snapshot !== change.next)
    throw new Refusal(
      'write_failed',
      `${path} did not read back as it was reviewed, so nothing was changed.`,
    );
  if (kind !== 'skill' || change.next === null) return written;
  const wanted: Manifest = new Map([
    ...(displaced.snapshot ? [] : displaced.manifest),
    ...readManifest(desk, change.next),
  ]);
  const differs = (file: string): boolean => !sameContent(wanted.get(file), written.manifest.get(file));
  if (changedPaths(wanted, written.manifest).some(differs))
    throw changedMeanwhile(resolve(desk.home.path, path));
  return written;
}

/** What a write replaces that no version holds. */
function unversioned(desk: Desk, id: string, { displaced, archived, steps }: Planned) {
  if (!steps.some((step) => step.before) || displaced.snapshot !== null) return null;
  if (!archived) {
    const reason = `Files that lay in the folder, without a ${SKILL_FILE}`;
    return { snapshot: saveManifest(desk, displaced.manifest), reason };
  }
  const known = historyOf(desk, { id }).some(({ snapshot }) => snapshot === archived.snapshot);
  return known ? null : { snapshot: archived.snapshot, reason: 'As it was edited in the archive' };
}

function commitSubject(
  desk: Desk,
  planned: Planned,
  about: Pick<Version, 'batch' | 'origin' | 'actor' | 'reason'>,
): Version[] {
  const { kind, change, within, move } = planned;
  if (kind === 'file') return [];
  // A skill earlier in this write may have moved, and taken this file along.
  const known = planned.subject && getSubject(desk, planned.subject.id);
  const path = change.moveTo ?? known?.path ?? planned.path;
  if (known && about.origin === 'rollback') restoreEmptyFolders(desk, { id: known.id, path }, change.next);
  const written = readBack(desk, planned, path);
  const parent = within === undefined ? null : (known?.parent ?? subjectAt(desk, within)?.id ?? null);
  const subject = known ?? addSubject(desk, { kind, path, parent, name: nameOf(kind, path, written) });
  const replaced = unversioned(desk, subject.id, planned);
  if (replaced)
    appendVersion(desk, subject.id, {
      ...about,
      ...replaced,
      batch: newSubjectId(),
      origin: 'displaced',
      path,
    });
  if (change.moveTo !== undefined) moveChildren(desk, subject, path);
  const version = appendVersion(desk, subject.id, {
    ...about,
    path,
    snapshot: written.snapshot,
    archived: move?.direction === 'in',
  });
  remember(desk, subject, path, written);
  return [version];
}

function commit(desk: Desk, actor: Actor, write: Write, intent: Intent, plans: Planned[]): Version[] {
  const { action, origin, reason } = write;
  const about = { batch: intent.id, origin, reason, actor: actorLabel(actor) };
  const bySkillsFirst = plans.toSorted((a, b) => Number(b.kind === 'skill') - Number(a.kind === 'skill'));
  const made = new Map(bySkillsFirst.map((planned) => [planned, commitSubject(desk, planned, about)]));
  const versions = plans.flatMap((planned) => made.get(planned) ?? []);
  const files = plans.flatMap(({ kind, path, change }) =>
    kind === 'file' ? { path, before: change.base, after: change.next } : [],
  );
  const edit = intent.steps.find((step) => step.splices);
  if (write.config && edit?.splices) {
    recordConfigEdit(desk, action, write.config, edit.splices);
    files.push({ path: CONFIG_FILE, before: blobOf(edit.before) ?? null, after: blobOf(edit.after) ?? null });
  }
  const detail = { ...(files.length > 0 && { files }), ...write.detail };
  for (const version of versions) {
    const subject = getSubject(desk, version.subject_id).name;
    audit(desk, actor, { action, subject, reason, detail: { ...versionDetail(desk, version), ...detail } });
  }
  if (versions.length === 0) audit(desk, actor, { action, subject: intent.subject, reason, detail });
  write.alsoCommit?.(versions);
  closeIntent(desk, intent);
  return versions;
}

function failure(desk: Desk, intent: Intent, error: unknown): unknown {
  const cause = `${intent.subject} could not be written: ${messageOf(error)}.`;
  try {
    undoIntent(desk, intent);
  } catch (second) {
    return new Refusal(
      'open_intent',
      `${cause} Putting it back failed too (${messageOf(second)}); the desk will keep trying.`,
    );
  }
  try {
    closeIntent(desk, intent);
  } catch {
    // The files are as they were, and the next scan closes the intent.
  }
  return error instanceof Refusal || !(error instanceof Error && 'code' in error)
    ? error
    : new Refusal('write_failed', `${cause} Nothing was changed.`);
}

function writePlanned(desk: Desk, actor: Actor, write: Write, plans: Planned[]): Version[] {
  const subject = write.subject ?? plans[0]?.subject?.name ?? plans[0]?.path ?? '';
  const config = write.config ? configSteps(desk, write.config) : [];
  const intent = intentOf(desk, { id: newSubjectId(), action: write.action, subject }, plans, [
    ...config,
    ...jobSteps(desk, plans),
  ]);
  let versions: Version[];
  try {
    journal(desk, intent);
  } catch (error) {
    throw new Refusal(
      'write_failed',
      `${subject} could not be written: ${messageOf(error)} (${desk.dir}). Nothing was changed.`,
    );
  }
  try {
    carryOut(desk, intent);
    versions = desk.store.transaction('desk', () => commit(desk, actor, write, intent, plans));
  } catch (error) {
    throw failure(desk, intent, error);
  }
  for (const { kind, path, change } of plans)
    if (kind === 'skill' && change.next === null) removeIfEmpty(resolve(desk.home.path, path));
  return versions;
}

/**
 * The only way that the desk changes a home: all of `changes` or none. Returns the new versions, in the
 * order of `changes`. Refuses with `stale` if a base is no longer on disk. The caller checks who may act.
 */
export function writeHome(desk: Desk, actor: Actor, write: Write): Version[] {
  if (desk.store.db.inTransaction)
    throw new Error('The journal must commit before the write: use alsoCommit.');
  return withWriteLock(desk, () => {
    recordUnseen(desk, write.changes);
    const moves = archiveMoves(desk, write.changes, write.origin === 'rollback');
    const planAndWrite = (): Version[] =>
      writePlanned(desk, actor, write, planAll(desk, write.changes, moves));
    const hasJobs = write.changes.some((change) => locate(desk, change).kind === 'job');
    const work = (): Version[] => (hasJobs ? withJobsLock(desk.home.path, planAndWrite) : planAndWrite());
    return moves.length > 0 ? withUsageLock(desk.home.path, work) : work();
  });
}
