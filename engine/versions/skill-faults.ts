import { plural } from '../../shared/words.ts';
import { skillsByName } from '../hermes/skill-names.ts';
import type { Desk } from '../store/desk.ts';
import type { InstalledSkill } from './installed.ts';

const MOST_NAMED = 5;

export interface SkillFault {
  code: 'duplicate_name' | 'dead_links';
  detail: string;
  skills: InstalledSkill[];
}

function named(items: string[]): string {
  const more = items.length - MOST_NAMED;
  return more > 0 ? `${items.slice(0, MOST_NAMED).join(', ')} and ${more} more` : items.join(', ');
}

/** What keeps Hermes from loading a skill, or its files. Disabling does not free a name: Hermes looks first, and checks after. */
export function skillFaults(
  desk: Desk,
  installed: InstalledSkill[],
  byName = skillsByName(desk.home.path, installed),
): SkillFault[] {
  const shared = [...byName].filter(
    ([name, skills]) => skills.length > 1 && skills.some((skill) => skill.name === name && !skill.disabled),
  );
  return [
    ...shared.map(([name, skills]): SkillFault => {
      const paths = named(skills.map(({ path }) => path));
      const detail = `${skills.length} skills answer to the name ${name} (${paths}), so Hermes may load none of them by it. Rename, merge or archive all but one.`;
      return { code: 'duplicate_name', detail, skills };
    }),
    ...installed
      .filter(({ dead_links, disabled }) => dead_links.length > 0 && !disabled)
      .map((skill): SkillFault => {
        const { name, dead_links } = skill;
        const detail = `${name} points to ${plural(dead_links.length, 'file')} that it does not have: ${named(dead_links)}.`;
        return { code: 'dead_links', detail, skills: [skill] };
      }),
  ];
}
