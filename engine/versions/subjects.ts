import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import { Subject } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';

export const newSubjectId = (): string => randomBytes(6).toString('hex');

type Row = [string, Subject['kind'], string, string, string | null, Subject['version'], string | null];

function select(desk: Desk, where: string, ...values: unknown[]): Subject[] {
  return desk.store
    .sql<Row>(`SELECT id, kind, name, path, parent, version, snapshot FROM subjects WHERE ${where}`)
    .raw()
    .all(...values)
    .map(([id, kind, name, path, parent, version, snapshot]) => {
      return { id, kind, name, path, parent, version, snapshot, present: snapshot !== null };
    });
}

/** Deleted subjects included. */
export function listSubjects(desk: Desk, kind?: Subject['kind']): Subject[] {
  return select(desk, 'kind = coalesce(?, kind) ORDER BY name, path', kind ?? null);
}

/** The skills in the home that have this name, path or id. */
export function skillsCalled(desk: Desk, name: string): Subject[] {
  return select(
    desk,
    "? IN (name, path, id) AND kind = 'skill' AND snapshot IS NOT NULL ORDER BY name, path",
    name,
  );
}

export function getSubject(desk: Desk, id: string): Subject {
  const [subject] = select(desk, 'id = ?', id);
  if (!subject) throw new Refusal('no_subject', `Nothing has the id ${id}.`);
  return subject;
}

/** What is at a path, or else what was there last. */
export function subjectAt(desk: Desk, path: string): Subject | undefined {
  return select(desk, 'path = ? ORDER BY snapshot IS NULL, rowid DESC', path)[0];
}

/** A skill's reflexes and suites. */
export function childrenOf(desk: Desk, id: string): Subject[] {
  return select(desk, 'parent = ? ORDER BY path', id);
}

/** The name under which the audit log files a subject beside its skill. */
export function skillNameOf(desk: Desk, subject: Subject): string | undefined {
  if (subject.parent) return getSubject(desk, subject.parent).name;
  return subject.kind === 'skill' ? subject.name : undefined;
}

function fitting(desk: Desk, text: string): Subject[] {
  const prefix = Subject.shape.kind.options.find((kind) => text.startsWith(`${kind}:`));
  const name = prefix ? text.slice(prefix.length + 1) : text;
  const all = listSubjects(desk, prefix);
  const ways: ((subject: Subject) => boolean)[] = [
    (subject) => subject.id === name || subject.path === name,
    (subject) => subject.kind === 'job' && subject.path.endsWith(`#${name}`),
    (subject) => subject.name === name,
    (subject) => subject.path.endsWith(`/${name}`),
    (subject) =>
      subject.kind === 'memory' && posix.parse(subject.name).name.toLowerCase() === name.toLowerCase(),
  ];
  // A job is often named after its skill, and must not make that name ambiguous.
  const found =
    [all.filter(({ kind }) => kind !== 'job' && kind !== 'script'), all]
      .flatMap((some) => ways.map((fits) => some.filter(fits)))
      .find((subjects) => subjects.length > 0) ?? [];
  return found.filter(
    (one) => one.present || !found.some((other) => other.present && other.kind === one.kind),
  );
}

/** By name, folder, path or id; `skill:NAME`, `reflex:NAME` or `job:NAME` picks a kind. A name that fits two is refused. */
export function findSubject(desk: Desk, name: string): Subject {
  const found = fitting(desk, name);
  const [subject] = found;
  if (!subject) throw new Refusal('no_subject', `No skill, reflex, job or memory file is called "${name}".`);
  if (found.length === 1) return subject;
  const choices = found.map((one) => {
    if (found.filter((other) => other.kind === one.kind).length === 1) return `${one.kind}:${one.name}`;
    return found.filter((other) => other.path === one.path).length === 1 ? one.path : one.id;
  });
  throw new Refusal('ambiguous', `"${name}" fits more than one subject. Say which: ${choices.join(' or ')}.`);
}

export function addSubject(desk: Desk, fields: Pick<Subject, 'kind' | 'name' | 'path' | 'parent'>): Subject {
  const { kind, name, path, parent } = fields;
  const id = newSubjectId();
  desk.store
    .sql('INSERT INTO subjects (id, kind, name, path, parent) VALUES (?, ?, ?, ?, ?)')
    .run(id, kind, name, path, parent);
  return getSubject(desk, id);
}
