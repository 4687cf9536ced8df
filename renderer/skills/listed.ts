import type { Library, LibrarySkill, SkillSource } from '../../shared/library.ts';
import type { Flag, SkillRow } from '../../shared/record.ts';

/** A skill's record, with its place in the library. */
export interface ListedSkill extends SkillRow {
  installed: LibrarySkill | undefined;
  source: SkillSource | null;
}

export function listedSkills(rows: SkillRow[], { skills }: Library): ListedSkill[] {
  const byPath = new Map(skills.map((skill) => [skill.path, skill]));
  // One that is idle in the window must not sink among the hundreds that were never used.
  const neverUsed = (row: SkillRow): number => Number(row.last_loaded_at === null);
  return rows
    .toSorted((a, b) => neverUsed(a) - neverUsed(b))
    .map((row) => {
      const installed = byPath.get(row.path ?? '');
      return { ...row, installed, source: installed?.source ?? (row.by_plugin ? 'plugin' : null) };
    });
}

/** Most skills are never used, which is no fault; and what such a one weighs or claims matters to nobody. */
export function flagsShown({ flags, last_loaded_at }: SkillRow): Flag[] {
  return flags.filter(
    ({ code }) => last_loaded_at !== null || code === 'duplicate_name' || code === 'dead_links',
  );
}
