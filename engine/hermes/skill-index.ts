import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileText } from '../text/decode.ts';
import { SKILLS_FOLDER } from './layout.ts';
import type { NamedSkill } from './skill-names.ts';
import { parseSkill } from './skills.ts';
import { type Mapping, stringsAt } from './yaml.ts';

const MAX_DESCRIPTION = 60;
const SYSTEMS: Record<string, string> = { macos: 'darwin', windows: 'win32' };
/** Hermes lists a skill that asks for one of these only inside it. */
const ENVIRONMENTS = ['kanban', 'docker', 's6'];

export interface IndexedSkill extends NamedSkill {
  folder: string;
  category: string;
  description: string;
  frontmatter: Mapping;
  disabled: boolean;
}

function isListed({ frontmatter, disabled, single_file }: IndexedSkill): boolean {
  if (disabled || single_file) return false;
  const wanted = (key: string): string[] => stringsAt(frontmatter, [key]).map((one) => one.toLowerCase());
  const [systems, environments] = [wanted('platforms'), wanted('environments')];
  return (
    (systems.length === 0 ||
      systems.some((system) => process.platform.startsWith(SYSTEMS[system] ?? system))) &&
    (environments.length === 0 || environments.some((one) => !ENVIRONMENTS.includes(one)))
  );
}

/** A skill's line in the index of skills that Hermes puts in every system prompt; empty if it has none. */
export function indexLine(skill: IndexedSkill): string {
  if (!isListed(skill)) return '';
  const whole = Array.from(
    skill.description
      .trim()
      .replace(/^['"]+|['"]+$/g, '')
      .slice(0, 2 * MAX_DESCRIPTION + 1),
  );
  const shown = whole.length > MAX_DESCRIPTION ? [...whole.slice(0, MAX_DESCRIPTION - 3), '...'] : whole;
  return `    - ${skill.name}${shown.length > 0 ? `: ${shown.join('')}` : ''}\n`;
}

function categoryDescription(homePath: string, category: string): string {
  const file = join(homePath, SKILLS_FOLDER, category, 'DESCRIPTION.md');
  try {
    return existsSync(file) ? parseSkill(fileText(file)).description.trim() : '';
  } catch {
    return '';
  }
}

/** Gives that index of any skills, for a session that has every tool. A skill with no category is a category by itself. */
export function skillIndexer(homePath: string): (skills: IndexedSkill[]) => string {
  const descriptions = new Map<string, string>();
  const describe = (category: string): string => {
    const known = descriptions.get(category) ?? categoryDescription(homePath, category);
    descriptions.set(category, known);
    return known;
  };
  return (skills) => {
    const categories = new Map<string, string>();
    for (const skill of skills) {
      const line = indexLine(skill);
      if (!line) continue;
      const category = skill.plugin ? 'plugin' : skill.category || skill.folder;
      const about = skill.category && describe(category);
      categories.set(
        category,
        (categories.get(category) ?? `  ${category}:${about && ` ${about}`}\n`) + line,
      );
    }
    return [...categories.keys()]
      .sort()
      .map((category) => categories.get(category))
      .join('');
  };
}
