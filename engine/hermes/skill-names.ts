import { readdirSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { groupBy } from '../../shared/group-by.ts';
import { fileText } from '../text/decode.ts';
import { readConfig } from './config.ts';
import { SKILLS_FOLDER } from './layout.ts';
import { parseMapping, stringsAt } from './yaml.ts';

export interface NamedSkill {
  name: string;
  path: string;
  single_file: boolean;
  plugin: string | null;
}

function spellings(homePath: string, roots: string[], skill: NamedSkill): string[] {
  if (skill.plugin) return [skill.name];
  const full = resolve(homePath, skill.path).replaceAll('\\', '/');
  const path = skill.single_file ? full.replace(/\.md$/, '') : full;
  const root = roots.find((one) => path.startsWith(one));
  const inside = root ? path.slice(root.length) : posix.basename(path);
  const byPlace = [posix.basename(path), inside, inside.replace('/', ':'), path];
  return [...new Set(skill.single_file ? byPlace : [skill.name, ...byPlace])];
}

/**
 * The skills that answer to each name that `skill_view` takes: the frontmatter's, the folder's, or the path.
 * Hermes 0.19 loads nothing by a name that two answer to. 0.22 prefers the home's skill to an external one.
 */
export function skillsByName<Skill extends NamedSkill>(
  homePath: string,
  skills: Skill[],
): Map<string, Skill[]> {
  const roots = [resolve(homePath, SKILLS_FOLDER), ...readConfig(homePath).externalDirs].map(
    (root) => `${root.replaceAll('\\', '/')}/`,
  );
  const pairs = skills.flatMap((skill) => spellings(homePath, roots, skill).map((name) => ({ name, skill })));
  return new Map(
    [...groupBy(pairs, ({ name }) => name)].map(([name, found]) => [name, found.map(({ skill }) => skill)]),
  );
}

const BUNDLES_FOLDER = 'skill-bundles';

const slugOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[ _]/g, '-')
    .replace(/[^a-z0-9-]/g, '')
    .replace(/-+/g, '-')
    .replace(/^-|-$/g, '');

/** Hermes skips a file that it cannot read. */
function bundleIn(file: string, stem: string): [slug: string, skills: string[]][] {
  try {
    const parsed = parseMapping(fileText(file));
    if ('error' in parsed || !Array.isArray(parsed.values.skills)) return [];
    const skills = stringsAt(parsed.values, ['skills']);
    return skills.length > 0 ? [[slugOf(stringsAt(parsed.values, ['name'])[0] ?? stem), skills]] : [];
  } catch {
    return [];
  }
}

/** The skills of each bundle, by the name that follows its slash. */
export function readBundles(homePath: string): Map<string, string[]> {
  const folder = join(homePath, BUNDLES_FOLDER);
  try {
    const files = readdirSync(folder).filter((name) => /\.ya?ml$/.test(name));
    // Of two with one name, the first wins.
    return new Map(
      files
        .sort()
        .flatMap((name) => bundleIn(join(folder, name), posix.parse(name).name))
        .reverse(),
    );
  } catch {
    return new Map();
  }
}

/** What a job's entry is called among the bundles, which win over a skill of the same name. */
export const bundleSlug = (typed: string): string => typed.replace(/^\/+/, '').replaceAll('_', '-');

/** Without its category or plugin. */
export const bareSkillName = (name: string): string => name.replace(/^.*[/:]/, '');
