import type { Subject } from '../../shared/version.ts';
import { readConfig } from '../hermes/config.ts';
import { isHomeSkill, SKILLS_FOLDER } from '../hermes/layout.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import type { ParsedSkill } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { listSubjects } from './subjects.ts';

export interface SkillDetails extends Pick<ParsedSkill, 'description' | 'tags' | 'frontmatter' | 'problem'> {
  /** Of SKILL.md, in bytes. */
  size: number;
  /** The support files that SKILL.md names and the skill lacks. */
  dead_links: string[];
  single_file: boolean;
}

export interface InstalledSkill extends Subject, SkillDetails {
  snapshot: string;
  /** The folder's own name, the only one that Hermes's `skill_manage` takes. */
  folder: string;
  /** The folders between `skills/` and its own; empty if there are none. */
  category: string;
  /** In Hermes's configuration, by itself or with its plugin. */
  disabled: boolean;
  plugin: string | null;
}

export function saveDetails(desk: Desk, id: string, details: SkillDetails): void {
  desk.store
    .sql(`INSERT INTO skill_details VALUES (?, ?)
       ON CONFLICT DO UPDATE SET details = excluded.details WHERE details <> excluded.details`)
    .run(id, JSON.stringify(details));
}

export function wasSingleFile(desk: Desk, id: string): boolean {
  return !!desk.store
    .sql("SELECT 1 FROM skill_details WHERE subject_id = ? AND details ->> 'single_file'")
    .get(id);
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
    const plugin = isHomeSkill(path) ? null : pluginOf(desk.home.path, path);
    return Object.assign(JSON.parse(text) as SkillDetails, subject, {
      snapshot,
      folder: parts.at(-1) ?? '',
      category: parts[0] === SKILLS_FOLDER ? parts.slice(1, -1).join('/') : '',
      disabled: disabled.has(subject.name) || plugin?.enabled === false,
      plugin: plugin?.name ?? null,
    });
  });
}
