import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { type Reason, Refusal } from '../../shared/reason.ts';
import { applyMemoryWrites, describeMemoryWrite, memoryWritesOf } from '../hermes/memory-writes.ts';
import { type PendingRecord, parsePending } from '../hermes/pending.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import { isWritablePath } from '../hermes/skill-limits.ts';
import {
  describeSkillWrite,
  effectOfWrite,
  skillNamedIn,
  type SkillWrite,
  skillWritesOf,
} from '../hermes/skill-writes.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { exactText } from '../text/decode.ts';
import { maskSecrets } from '../text/secrets.ts';
import { readBlob, readManifest, snapshotToEdit } from '../versions/snapshots.ts';
import { getSubject } from '../versions/subjects.ts';
import { fileAt, isEmpty, namesOf, newSkill, unchanged, withFiles, withText } from './changes.ts';
import type { Change, Item, StagedRecord } from './items.ts';
import { innerPath } from './overlay.ts';

interface Replayed {
  fields: Pick<Item, 'subject' | 'summary' | 'changes' | 'fault'>;
  /** The record says what to change, not what to end with, so replaying it undoes nothing newer. */
  relative: boolean;
}

export function readRecord(desk: Desk, record: StagedRecord): PendingRecord {
  const [entry] = readManifest(desk, record.snapshot).values();
  return parsePending(entry && 'blob' in entry ? readBlob(desk, entry.blob) : Buffer.alloc(0));
}

/** The skills that one record touches, by folder, each as its writes so far have left it. */
type Touched = Map<string, Change>;

/** `skill_manage` knows a skill by its folder's name alone. */
function findSkill(desk: Desk, touched: Touched, folder: string): Change | undefined {
  const [skill, twin] = desk.store
    .sql<string>("SELECT id FROM subjects WHERE kind = 'skill' AND snapshot NOT NULL AND instr(path, ?)")
    .pluck()
    .all(`/${folder}`)
    .map((id) => getSubject(desk, id))
    .filter(({ path }) => posix.basename(path) === folder && !pluginOf(desk.home.path, path));
  if (skill && twin)
    throw new Refusal('ambiguous', `Both ${skill.path} and ${twin.path} are called ${folder}.`);
  const change = touched.get(folder) ?? (skill && unchanged(skill));
  return change?.next ? change : undefined;
}

function requireSkill(desk: Desk, touched: Touched, folder: string): Change {
  const change = findSkill(desk, touched, folder);
  if (change) return change;
  throw new Refusal(
    'no_skill',
    `No skill has a folder called ${JSON.stringify(folder)}. If another proposal creates it, approve that one first.`,
  );
}

function writablePath(given: string): string {
  const path = innerPath(given);
  if (isWritablePath(path)) return path;
  throw new Refusal(
    'bad_path',
    `Hermes would not write ${path}: it is not under references/, templates/, scripts/ or assets/.`,
  );
}

function textAt(desk: Desk, skill: Change, path: string): string {
  const entry = readManifest(desk, skill.next).get(path);
  if (!entry) throw new Refusal('no_file', `${skill.name} has no file ${path}.`);
  const bytes = 'blob' in entry ? readBlob(desk, entry.blob) : null;
  if (!bytes || !isUtf8(bytes))
    throw new Refusal('not_text', `${path} is a link or is not UTF-8 text, so it cannot be patched.`);
  return exactText(bytes);
}

function applyWrite(desk: Desk, touched: Touched, write: SkillWrite): Change {
  const effect = effectOfWrite(write);
  if (effect.does === 'create') {
    if (findSkill(desk, touched, write.name))
      throw new Refusal('exists', `A skill called ${write.name} already exists.`);
    return withFiles(desk, newSkill(desk, write.name, effect.category), { [SKILL_FILE]: effect.text });
  }
  const skill = requireSkill(desk, touched, write.name);
  touched.set(write.name, skill);
  if (effect.does === 'rewrite') return withFiles(desk, skill, { [SKILL_FILE]: effect.text });
  if (effect.does === 'delete') {
    const { heir } = effect;
    if (heir === write.name) throw new Refusal('no_skill', `${heir} cannot be absorbed into itself.`);
    if (heir) requireSkill(desk, touched, heir);
    return { ...skill, next: null };
  }
  const path = writablePath(effect.path);
  if (effect.does === 'put') return withFiles(desk, skill, { [path]: effect.text });
  if (effect.does === 'patch')
    return withFiles(desk, skill, { [path]: effect.apply(textAt(desk, skill, path), path) });
  if (!readManifest(desk, skill.next).has(path))
    throw new Refusal('no_file', `${skill.name} has no file ${path}.`);
  return withFiles(desk, skill, { [path]: null });
}

/** What a record is about. `changes` fills as its writes apply, so that the operator can make a failed one by hand. */
interface Progress {
  name: string;
  summary: string;
  changes: Map<string, Change>;
  relative: boolean;
}

function replayMemory(desk: Desk, payload: PendingRecord['payload'], progress: Progress): void {
  const { path, writes } = memoryWritesOf(payload);
  progress.summary = writes.map(describeMemoryWrite).join('; ');
  const file = fileAt(desk, 'memory', path);
  progress.changes.set(path, file);
  progress.changes.set(
    path,
    withText(desk, file, applyMemoryWrites(snapshotToEdit(desk, file.base) ?? '', writes)),
  );
}

function replaySkills(desk: Desk, payload: PendingRecord['payload'], progress: Progress): void {
  progress.name = skillNamedIn(payload) || progress.name;
  const writes = skillWritesOf(payload);
  progress.summary = writes.map(describeSkillWrite).join('; ');
  progress.relative = writes.every((write) => effectOfWrite(write).does === 'patch');
  const touched = progress.changes;
  for (const write of writes) touched.set(write.name, applyWrite(desk, touched, write));
}

/** The exact bytes that a staged record makes of what is on disk now, or why it makes none. */
export function replay(desk: Desk, record: StagedRecord): Replayed {
  const progress: Progress = {
    name: `${record.id}.json`,
    summary: 'A malformed record',
    changes: new Map(),
    relative: true,
  };
  let fault: Reason | null = null;
  try {
    (record.subsystem === 'memory' ? replayMemory : replaySkills)(
      desk,
      readRecord(desk, record).payload,
      progress,
    );
    if (isEmpty({ changes: [...progress.changes.values()] }))
      throw new Refusal('no_change', 'This write would change nothing.');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fault = { code: error.code, detail: error.message };
    if (error.code === 'unknown_action') progress.summary = 'A write of a kind that the desk does not know';
  }
  const changes = [...progress.changes.values()].map((change) =>
    fault ? { ...change, next: change.base } : change,
  );
  return {
    fields: {
      subject: namesOf(changes) || progress.name,
      summary: maskSecrets(progress.summary).slice(0, 500),
      changes,
      fault,
    },
    relative: progress.relative,
  };
}
