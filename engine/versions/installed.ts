import type { Subject } from '../../shared/version.ts';
import { readConfig } from '../hermes/config.ts';
import { SKILLS_FOLDER } from '../hermes/layout.ts';
import type { ParsedSkill } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { listSubjects } from './subjects.ts';

export interface SkillDetails extends Pick<ParsedSkill, 'description' | 'tags' | 'frontmatter' | 'problem'> {
  /** Of SKILL.md, in bytes. */
  size: number;
}

export interface InstalledSkill extends Subject, SkillDetails {
  snapshot: string;
  /** The folder's own name, the only one that Hermes's `skill_manage` takes. */
  folder: string;
  /** The folders between `skills/` and its own; empty if there are none. */
  category: string;
  disabled: boolean;
}

export function saveDetails(desk: Desk, id: string, details: SkillDetails): void {
  desk.store
    .sql(`INSERT INTO skill_details VALUES (?, ?)
       ON CONFLICT DO UPDATE SET details = excluded.details WHERE details <> excluded.details`)
    .run(id, JSON.stringify(details));
}

/** The skills that were on disk at the last scan, by name. */
export function installedSkills(desk: Desk): InstalledSkill[] {
  const disabled = new Set(readConfig(desk.home.path).disabledSkills);
  const details = new Map(
    desk.store.sql<[string, string]>('SELECT subject_id, details FROM skill_details').raw().all(),
  );
  return listSubjects(desk, 'skill').flatMap((subject) => {
    const [{ snapshot, path }, text] = [subject, details.get(subject.id)];
    if (snapshot === null || text === undefined) return [];
    const parts = path.split('/');
    return Object.assign(JSON.parse(text) as SkillDetails, subject, {
      snapshot,
      folder: parts.at(-1) ?? '',
      category: parts[0] === SKILLS_FOLDER ? parts.slice(1, -1).join('/') : '',
      disabled: disabled.has(subject.name),
    });
  });
}
