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
  const whole = Array.from(skill.description.trim().replace(/^['"]+|['"]+$/g, ''));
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

/** That index, for a session that has every tool. A skill with no category is a category by itself. */
export function skillIndex(homePath: string, skills: IndexedSkill[]): string {
  const categories = new Map<string, string>();
  for (const skill of skills.filter(isListed)) {
    const category = skill.plugin ? 'plugin' : skill.category || skill.folder;
    const about = skill.category && !categories.has(category) ? categoryDescription(homePath, category) : '';
    const lines = categories.get(category) ?? `  ${category}:${about && ` ${about}`}\n`;
    categories.set(category, lines + indexLine(skill));
  }
  return [...categories.keys()]
    .sort()
    .map((category) => categories.get(category))
    .join('');
}
