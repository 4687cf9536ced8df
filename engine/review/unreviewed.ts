import { THE_DESK } from '../../shared/actor.ts';
import type { Version } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';
import { historyOf, versionsSince } from '../versions/history.ts';
import { notRestorable } from '../versions/not-restorable.ts';
import { getSubject, skillNameOf } from '../versions/subjects.ts';
import { withApproved } from './approved-over.ts';
import { isEmpty, namesOf, subjectOf, wasArchived } from './changes.ts';
import {
  addItem,
  auditItem,
  type Change,
  type Item,
  moveItem,
  saveItem,
  untracedItems,
  waitingItems,
  withdrawItem,
} from './items.ts';
import { describeJobChanges, isOfJob } from './jobs/changes.ts';
import { isNewJob, jobGroups, wasSpent } from './jobs/unreviewed.ts';
import { isApprovedReflex } from './reflex-changes.ts';

/** This many skills, changed together, are one item. */
const MASS_CHANGE = 4;
/** A curator or a script works through skills one by one, so one run may span several scans. */
const TOGETHER_MS = 60_000;

const isRecent = (desk: Desk, at: string | null): boolean =>
  Math.abs(desk.now().getTime() - Date.parse(at ?? '')) < TOGETHER_MS;

/** The version that put a change on disk. Its provenance may be traced later, so it is read when needed. */
export function versionBehind(desk: Desk, { subject_id }: Change): Version | undefined {
  return subject_id ? historyOf(desk, { id: subject_id }).findLast(({ actor }) => actor === null) : undefined;
}

/** A sentence for each file that a revert cannot bring back. */
export function notRevertible(desk: Desk, { form, changes }: Item): string[] {
  if (form !== 'unreviewed') return [];
  return changes.flatMap(({ subject_id, base }) =>
    subject_id ? notRestorable(desk, getSubject(desk, subject_id), base) : [],
  );
}

function changeOf(desk: Desk, version: Version): Change {
  const { id, kind, name, path, snapshot } = getSubject(desk, version.subject_id);
  const from = historyOf(desk, { id }).find((one) => one.version === version.version - 1)?.path;
  const moved = kind === 'skill' && version.previous && from !== undefined && from !== path;
  return {
    kind,
    name,
    subject_id: id,
    path,
    base: version.previous,
    next: snapshot,
    live: snapshot,
    ...(moved && { moved_from: from }),
  };
}

/** The same change, up to what is on disk now. */
function upToDate(desk: Desk, change: Change): Change {
  const { path = change.path, name = change.name, snapshot = null } = subjectOf(desk, change) ?? {};
  const from = change.moved_from ?? change.path;
  const moved = change.kind === 'skill' && change.base && from !== path;
  return { ...change, name, path, next: snapshot, live: snapshot, moved_from: moved ? from : undefined };
}

export function describeChanges(
  desk: Desk,
  changes: Change[],
): Pick<Item, 'kind' | 'subject' | 'skill' | 'origin' | 'summary' | 'changes'> {
  const skills = changes.filter(({ kind }) => kind === 'skill');
  const [first] = (skills.length > 0 ? skills : changes) as [Change];
  const origin = versionBehind(desk, first)?.origin ?? 'disk';
  if (isOfJob(first))
    return { kind: 'job', skill: null, origin, changes, ...describeJobChanges(desk, changes) };
  const verbs = (skills.length > 0 ? skills : changes).map((change) => {
    if (change.next === null) return wasArchived(desk, change) ? 'archived' : 'deleted';
    return change.base === null ? 'created' : change.base === change.next ? 'moved' : 'edited';
  });
  const counted = [...new Set(verbs)].map((verb) => `${verbs.filter((one) => one === verb).length} ${verb}`);
  const what =
    verbs.length > 1 ? counted.join(', ') : String(verbs[0]).replace(/^./, (letter) => letter.toUpperCase());
  const subject = subjectOf(desk, first);
  return {
    kind: first.kind === 'reflex' || first.kind === 'memory' ? first.kind : 'skill',
    subject: namesOf(changes),
    skill: subject?.parent ? (skillNameOf(desk, subject) ?? null) : null,
    origin,
    summary: `${what} without review`,
    changes,
  };
}

/** A rollback that goes back no further than the last change on disk only undoes approvals made since. */
function undoesApprovals(desk: Desk, rollback: Version): boolean {
  const earlier = historyOf(desk, { id: rollback.subject_id }).filter(({ seq }) => seq < rollback.seq);
  return earlier
    .slice(earlier.findLastIndex(({ actor }) => actor === null))
    .some(({ snapshot }) => snapshot === rollback.snapshot);
}

/** The change without what was approved on top of it in `versions`. */
function lessApproved(desk: Desk, change: Change, versions: Version[]): Change {
  const wasApproved = (version: Version): boolean =>
    version.origin === 'rollback' ? undoesApprovals(desk, version) : version.actor !== null;
  return versions
    .filter(({ subject_id }) => subject_id === change.subject_id)
    .reduce(
      (rest, version) =>
        version.previous !== rest.base && wasApproved(version) ? withApproved(desk, rest, version) : rest,
      change,
    );
}

/** Whatever version it went back to, what is on disk now was chosen, and is no longer the change under review. */
function wasRolledBack(desk: Desk, { subject_id, live }: Change): boolean {
  const last = subject_id ? historyOf(desk, { id: subject_id }).at(-1) : undefined;
  return last?.origin === 'rollback' && last.snapshot !== live && !undoesApprovals(desk, last);
}

function refresh(desk: Desk, item: Item, versions: Version[]): void {
  const rebased = item.changes.map((change) => lessApproved(desk, change, versions));
  const approvedOver = rebased.some(({ base }, at) => base !== item.changes[at]?.base);
  const changes = rebased
    .filter((change) => !wasRolledBack(desk, change) && !wasSpent(desk, change))
    .map((change) => upToDate(desk, change))
    .filter((change) => !isEmpty({ changes: [change] }));
  const reason = 'The change is no longer on disk.';
  if (changes.length === 0)
    return auditItem(desk, THE_DESK, 'reject', moveItem(desk, THE_DESK, item, 'reject', reason), reason);
  // What the operator has seen stays as it is, and goes stale; unless part of it moved or was put back, which brings no new byte.
  const sameBytes = changes.every(
    ({ subject_id, base, live }) =>
      live === base || item.changes.some((seen) => seen.subject_id === subject_id && seen.live === live),
  );
  const onlyApproved =
    approvedOver &&
    item.state === 'pending' &&
    versions.every(({ actor, subject_id }) => actor || !changes.some((one) => one.subject_id === subject_id));
  if (!item.edited && (!item.opened || sameBytes || onlyApproved))
    saveItem(desk, { ...item, ...describeChanges(desk, changes) });
  else if (approvedOver) saveItem(desk, { ...item, changes: rebased });
}

/** A reflex or a suite that went with its skill is part of that skill's change. */
function groupsOf(desk: Desk, changes: Change[]): Change[][] {
  const deleted = new Set(changes.filter(({ next }) => next === null).map((change) => change.subject_id));
  const groups = new Map<string | null, Change[]>();
  for (const change of changes) {
    const parent = subjectOf(desk, change)?.parent;
    const key = parent && deleted.has(parent) ? parent : change.subject_id;
    groups.set(key, [...(groups.get(key) ?? []), change]);
  }
  return [...groups.values()];
}

const skillsIn = (changes: Change[]): number => changes.filter(({ kind }) => kind === 'skill').length;

function addGroups(desk: Desk, groups: Change[][], open: Item[]): void {
  const add = (changes: Change[]): void =>
    void addItem(desk, THE_DESK, { ...describeChanges(desk, changes), form: 'unreviewed' });
  const ofSkills = groups.filter((group) => skillsIn(group) > 0);
  const earlier = open.filter(
    (item) => !item.opened && skillsIn(item.changes) > 0 && isRecent(desk, item.created_at),
  );
  const together = [...earlier.map((item) => item.changes), ...ofSkills].flat();
  if (ofSkills.length === 0 || skillsIn(together) < MASS_CHANGE) return groups.forEach(add);
  for (const item of earlier) withdrawItem(desk, THE_DESK, item, 'It is part of a mass change.');
  [together, ...groups.filter((group) => skillsIn(group) === 0)].forEach(add);
}

export function unreviewedItems(desk: Desk): Item[] {
  return waitingItems(desk).filter(({ form }) => form === 'unreviewed');
}

/** A reflex file that was there before the desk is as unapproved as any other. Rejecting it leaves the file alone. */
function addFoundReflex(desk: Desk, version: Version): void {
  const change = changeOf(desk, version);
  if (change.kind === 'reflex' && change.next)
    addItem(desk, THE_DESK, {
      ...describeChanges(desk, [change]),
      origin: 'disk',
      summary: 'A reflex file that nobody has approved here',
    });
}

function takeIn(desk: Desk, versions: Version[]): void {
  const touched = new Set(versions.map((version) => version.subject_id));
  const covered = new Set<string | null>();
  for (const item of unreviewedItems(desk)) {
    for (const change of item.changes) covered.add(change.subject_id);
    if (item.changes.some(({ subject_id }) => touched.has(subject_id ?? ''))) refresh(desk, item, versions);
  }
  const changes: Change[] = [];
  for (const version of versions) {
    if (version.actor !== null || covered.has(version.subject_id) || isNewJob(desk, version)) continue;
    if (version.origin === 'first_seen') addFoundReflex(desk, version);
    else {
      covered.add(version.subject_id);
      changes.push(
        lessApproved(
          desk,
          changeOf(desk, version),
          versions.filter(({ seq }) => seq > version.seq),
        ),
      );
    }
  }
  const news = changes.filter((change) => !isEmpty({ changes: [change] }) && !isApprovedReflex(desk, change));
  const open = unreviewedItems(desk);
  const ofJobs = jobGroups(
    desk,
    news.filter(isOfJob),
    open.flatMap((item) => item.changes),
  );
  addGroups(
    desk,
    [
      ...ofJobs,
      ...groupsOf(
        desk,
        news.filter((change) => !isOfJob(change)),
      ),
    ],
    open,
  );
}

/** The versions that the inbox has not taken in yet. */
export function versionsAhead(desk: Desk): Version[] {
  const { seq = 0 } = desk.store.sql<{ seq: number }>('SELECT seq FROM inbox_position').get() ?? {};
  return versionsSince(desk, seq);
}

/** Turns what changed on disk without review into items, and says whether anything in the home had changed. */
export function takeInUnreviewed(desk: Desk): boolean {
  const versions = versionsAhead(desk);
  const last = versions.at(-1);
  if (last) {
    desk.store.transaction('desk', () => {
      takeIn(desk, versions);
      desk.store.sql('UPDATE inbox_position SET seq = ?').run(last.seq);
    });
  }
  return last !== undefined;
}

/** What was approved in Hermes reaches the disk as any other edit does. This takes it out of the unreviewed changes. */
export function leaveApproved(desk: Desk, approved: Change[]): void {
  takeInUnreviewed(desk);
  const without = (change: Change): Change =>
    approved
      .filter((one) => subjectOf(desk, one)?.id === change.subject_id)
      .reduce((rest, { base, next }) => withApproved(desk, rest, { previous: base, snapshot: next }), change);
  for (const item of unreviewedItems(desk)) {
    const rebased = item.changes.map(without);
    if (rebased.every(({ base }, at) => base === item.changes[at]?.base)) continue;
    const left = rebased.filter((change) => !isEmpty({ changes: [upToDate(desk, change)] }));
    if (left.length === 0) withdrawItem(desk, THE_DESK, item, 'It was approved in Hermes.');
    else saveItem(desk, { ...item, ...describeChanges(desk, left) });
  }
}

/** Who made a change is often traced only later, once the turn that made it has been read. */
export function followOrigins(desk: Desk): void {
  for (const item of untracedItems(desk)) {
    const origin = item.changes[0] && versionBehind(desk, item.changes[0])?.origin;
    if (origin && origin !== item.origin) saveItem(desk, { ...item, origin });
  }
}
