import { parseReflex } from '../reflexes/file/parse.ts';
import type { Desk } from '../store/desk.ts';
import { listSubjects } from '../versions/subjects.ts';
import { unchanged, withText } from './changes.ts';
import type { Change } from './items.ts';

/** A reflex file's text against the file of that name, if there is one. The name in the text wins over `fallback`. */
export function reflexChange(desk: Desk, fallback: string, skill: string | null, yaml: string): Change {
  const parsed = parseReflex(yaml);
  const name = parsed.ok ? parsed.file.name : fallback;
  const known = listSubjects(desk, 'reflex').find((subject) => subject.present && subject.name === name);
  const home = listSubjects(desk, 'skill').find((subject) => subject.present && subject.name === skill);
  const path = `${home?.path ?? `skills/${skill ?? name}`}/reflexes/${name}.yaml`;
  const fresh: Change = { kind: 'reflex', name, subject_id: null, path, base: null, next: null };
  return withText(desk, known ? unchanged(known) : fresh, yaml);
}
