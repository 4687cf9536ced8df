import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { THE_DESK } from '../../shared/actor.ts';
import type { Problem } from '../../shared/reason.ts';
import { SPENT, type Subject, type Version } from '../../shared/version.ts';
import { couldBeSpent } from '../hermes/cron-edits.ts';
import { homeSkillPath } from '../hermes/layout.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import { ARCHIVE, findSkillFolders, isSingleFile, parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { captureAt, nameOf, remember } from './capture.ts';
import { appendVersion, historyOf, type NewVersion } from './history.ts';
import { pairUp, type Traits } from './identity.ts';
import { editContext, keptEntry } from './jobs.ts';
import { snapshotText } from './snapshots.ts';
import {
  addSubject,
  childrenOf,
  getSubject,
  listSubjects,
  newSubjectId,
  skillNameOf,
  subjectAt,
} from './subjects.ts';
import { type ChangedSubject, survey } from './survey.ts';

type Append = (subject: Subject, next: Pick<NewVersion, 'snapshot' | 'path'> & Partial<NewVersion>) => void;

export function hasBeenScanned(desk: Desk): boolean {
  return desk.store.sql('SELECT 1 FROM first_scan').get() !== undefined;
}

function hasSeenEverySkill(desk: Desk): boolean {
  return desk.store.sql('SELECT 1 FROM first_scan WHERE every_skill').get() !== undefined;
}

/** The audit entry's account of which bytes changed. */
export function versionDetail(desk: Desk, version: Version): Record<string, unknown> {
  const subject = getSubject(desk, version.subject_id);
  return {
    subject_id: subject.id,
    kind: subject.kind,
    skill: skillNameOf(desk, subject),
    path: version.path,
    version: version.version,
    before: version.previous,
    after: version.snapshot,
    batch: version.batch,
  };
}

function appender(desk: Desk, first: boolean): Append {
  const batches = { first_seen: newSubjectId(), disk: newSubjectId() };
  const hadJobs = listSubjects(desk, 'job').length > 0;
  const hadEverySkill = hasSeenEverySkill(desk);
  // A script is first looked at when a job names it. An earlier release looked at no job, plugin or single file.
  const wasOutOfSight = ({ kind, path }: Subject): boolean => {
    if (kind === 'script' || kind === 'job') return kind === 'script' || !hadJobs;
    if (hadEverySkill) return false;
    return (
      !!pluginOf(desk.home.path, path) || (kind === 'skill' && isSingleFile(resolve(desk.home.path, path)))
    );
  };
  const isFirstLook = (subject: Subject): boolean =>
    first || (subject.version === 0 && wasOutOfSight(subject));
  return (subject, next) => {
    const origin = isFirstLook(subject) ? 'first_seen' : 'disk';
    const found = { batch: batches[origin], origin, actor: null, reason: '' };
    const version = appendVersion(desk, subject.id, { ...found, ...next });
    if (origin === 'first_seen') return;
    audit(desk, THE_DESK, {
      action: 'observe',
      subject: subject.name,
      reason: `Found ${version.change} on disk`,
      detail: versionDetail(desk, version),
    });
  };
}

function bodyOf(desk: Desk, snapshot: string | null): () => string {
  let body: string | undefined;
  return () => (body ??= parseSkill(snapshotText(desk, snapshot, SKILL_FILE) ?? '').body.trim());
}

/** Which of the `subjects` each sighting is, under another path. */
function recognise(
  desk: Desk,
  sightings: ChangedSubject[],
  subjects: Subject[],
): Map<ChangedSubject, Subject> {
  if (sightings.length === 0) return new Map();
  const news = sightings.map((sighting) => {
    const { path, snapshot, skill } = sighting;
    return {
      sighting,
      path,
      snapshot,
      name: skill?.name ?? '',
      inode: skill?.inode ?? '',
      body: bodyOf(desk, snapshot),
    };
  });
  const olds = subjects.map((subject): Traits & { subject: Subject } => {
    const snapshot = subject.snapshot ?? historyOf(desk, subject).at(-1)?.previous ?? null;
    const row = desk.store.sql<{ inode: string }>('SELECT inode FROM subjects WHERE id = ?').get(subject.id);
    return { ...subject, subject, snapshot, inode: row?.inode ?? '', body: bodyOf(desk, snapshot) };
  });
  return new Map([...pairUp(news, olds)].map(([a, b]) => [a.sighting, b.subject]));
}

function record(
  desk: Desk,
  append: Append,
  sighting: ChangedSubject,
  known: Subject | undefined,
  parent: string | null,
): void {
  const { kind, path, snapshot, modified } = sighting;
  const subject = known ?? addSubject(desk, { kind, path, parent, name: nameOf(kind, path, sighting) });
  const moved = subject.path !== path;
  // A file that only moved along with its skill has not changed.
  if (moved && parent) desk.store.sql('UPDATE subjects SET path = ? WHERE id = ?').run(path, subject.id);
  if (subject.snapshot !== snapshot || (moved && !parent))
    append(subject, { snapshot, path, modified, reason: moved && !parent ? `Was at ${subject.path}` : '' });
  remember(desk, subject, path, sighting);
}

/** Keeps the paths of a skill's reflexes and suites, deleted ones too, inside its folder. */
export function moveChildren(desk: Desk, skill: Subject, path: string): void {
  desk.store
    .sql('UPDATE subjects SET path = ? || substr(path, length(?) + 1) WHERE parent = ?')
    .run(path, skill.path, skill.id);
}

function recordSkills(
  desk: Desk,
  append: Append,
  sightings: ChangedSubject[],
  gone: Map<string, Subject>,
): void {
  const isSkill = (subject: Subject): boolean => subject.kind === 'skill';
  const appeared = sightings.filter((sighting) => !sighting.known);
  const moved = recognise(desk, appeared, [...gone.values()].filter(isSkill));
  const strangers = appeared.filter(
    (sighting) => !moved.has(sighting) && subjectAt(desk, sighting.path)?.present !== false,
  );
  const absent =
    strangers.length > 0 ? listSubjects(desk, 'skill').filter((subject) => !subject.present) : [];
  const back = recognise(
    desk,
    strangers,
    absent.filter(({ path }) => !appeared.some((one) => one.path === path)),
  );
  for (const sighting of sightings) {
    const subject =
      sighting.known ?? moved.get(sighting) ?? back.get(sighting) ?? subjectAt(desk, sighting.path);
    if (subject) gone.delete(subject.id);
    if (subject && subject.path !== sighting.path) moveChildren(desk, subject, sighting.path);
    record(desk, append, sighting, subject, null);
  }
}

const NAME_LINE = /^\uFEFF?name:[ \t]*["']?([^\s"']+).*$/m;

/** The one reflex that went as this file came, and that differs from it only in the name, which is now this file's. */
function renamedReflex(
  desk: Desk,
  { kind, path, snapshot }: ChangedSubject,
  gone: Subject[],
): Subject | undefined {
  if (kind !== 'reflex' || gone.length === 0) return undefined;
  const text = snapshotText(desk, snapshot) ?? '';
  if (NAME_LINE.exec(text)?.[1] !== posix.parse(path).name) return undefined;
  const [only, other] = gone.filter(
    (one) =>
      one.kind === kind &&
      snapshotText(desk, one.snapshot)?.replace(NAME_LINE, '') === text.replace(NAME_LINE, ''),
  );
  return other ? undefined : only;
}

function recordFile(desk: Desk, append: Append, sighting: ChangedSubject, gone: Map<string, Subject>): void {
  const skill = sighting.within === undefined ? undefined : subjectAt(desk, sighting.within);
  const known = skill
    ? childrenOf(desk, skill.id)
        // A renamed reflex may have the path of a deleted one.
        .sort((a, b) => Number(b.present) - Number(a.present))
        .find(({ path }) => path === sighting.path)
    : subjectAt(desk, sighting.path);
  const siblings =
    skill && !known?.present ? [...gone.values()].filter(({ parent }) => parent === skill.id) : [];
  const subject = renamedReflex(desk, sighting, siblings) ?? known;
  if (subject) gone.delete(subject.id);
  record(desk, append, sighting, subject, skill?.id ?? null);
}

function archivedSkills(desk: Desk): ChangedSubject[] {
  if (!existsSync(resolve(desk.home.path, ARCHIVE))) return [];
  return findSkillFolders(desk.home.path, [ARCHIVE])
    .folders.map((path): ChangedSubject => ({ kind: 'skill', path, ...captureAt(desk, 'skill', path, null) }))
    .filter((sighting) => sighting.snapshot !== null);
}

/** The folder in Hermes's archive of each of `skills` that has one, by the skill's id. */
export function archivedCopies(desk: Desk, skills: Subject[]): Map<string, ChangedSubject> {
  if (skills.length === 0) return new Map();
  return new Map([...recognise(desk, archivedSkills(desk), skills)].map(([copy, { id }]) => [id, copy]));
}

function recordGone(desk: Desk, append: Append, gone: Subject[]): void {
  const skills = gone.filter((subject) => subject.kind === 'skill');
  const archived = archivedCopies(desk, skills);
  for (const { id } of gone) {
    const subject = getSubject(desk, id);
    const copy = archived.get(id);
    const known = (snapshot: string | null): boolean =>
      historyOf(desk, subject).some((one) => one.snapshot === snapshot);
    // It may have been edited, then archived, while the desk was closed.
    if (copy && !known(copy.snapshot))
      append(subject, { snapshot: copy.snapshot, path: subject.path, modified: copy.modified });
    const withSkill = archived.has(subject.parent ?? '');
    const spent = subject.kind === 'job' && couldBeSpent(keptEntry(desk, subject), editContext(desk));
    append(subject, {
      snapshot: null,
      path: subject.path,
      archived: !!copy || withSkill,
      reason: copy ? `Moved to ${copy.path}` : '',
      // In a batch of its own, so that undoing what was seen with it does not run it again.
      ...(spent && { origin: SPENT, batch: newSubjectId() }),
    });
  }
}

/** What was archived before the desk first looked can be restored too. */
function adoptArchive(desk: Desk, append: Append): void {
  for (const copy of archivedSkills(desk)) {
    const [path, name] = [homeSkillPath(posix.basename(copy.path)), nameOf('skill', copy.path, copy)];
    if (
      subjectAt(desk, path) ||
      desk.store.sql("SELECT 1 FROM subjects WHERE kind = 'skill' AND name = ?").get(name)
    )
      continue;
    const subject = addSubject(desk, { kind: 'skill', name, path, parent: null });
    append(subject, { snapshot: copy.snapshot, path });
    append(subject, { snapshot: null, path, archived: true, reason: `Found in ${copy.path}` });
  }
}

/** Gives every change on disk a version, all in one batch. The caller holds the write lock. */
export function recordChanges(desk: Desk): Problem[] {
  const { sightings, gone, problems } = survey(desk);
  const first = !hasBeenScanned(desk);
  if (hasSeenEverySkill(desk) && sightings.length + gone.length === 0) return problems;
  desk.store.transaction('desk', () => {
    const append = appender(desk, first);
    const unexplained = new Map(gone.map((subject) => [subject.id, subject]));
    recordSkills(
      desk,
      append,
      sightings.filter(({ kind }) => kind === 'skill'),
      unexplained,
    );
    for (const sighting of sightings)
      if (sighting.kind !== 'skill') recordFile(desk, append, sighting, unexplained);
    recordGone(desk, append, [...unexplained.values()]);
    if (first) {
      adoptArchive(desk, append);
      desk.store.sql('INSERT INTO first_scan (at) VALUES (?)').run(desk.now().toISOString());
    }
    desk.store.sql('UPDATE first_scan SET every_skill = 1 WHERE NOT every_skill').run();
  });
  return problems;
}
