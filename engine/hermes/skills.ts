import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isScalar } from 'yaml';
import { plainText } from '../../shared/line-endings.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import { fileText } from '../text/decode.ts';
import { readConfig } from './config.ts';
import { SKILLS_FOLDER } from './layout.ts';
import { pluginSkillRoots } from './plugin-skills.ts';
import { type Mapping, parseMapping, stringsAt } from './yaml.ts';

export const SKILL_FILE = 'SKILL.md';
export const ARCHIVE = 'skills/.archive';
export const MEMORY_FILES = ['SOUL.md', 'memories/MEMORY.md', 'memories/USER.md'];

/** Other tools' output, which those tools can make again. */
export const GENERATED_FOLDERS = new Set(
  '.git .venv venv node_modules site-packages __pycache__ .tox .nox .pytest_cache .mypy_cache .ruff_cache'.split(
    ' ',
  ),
);
/** Hermes looks for skills everywhere else, dot folders included. */
export const UNSEARCHED_FOLDERS = new Set([...GENERATED_FOLDERS, '.github', '.hub', '.archive']);
/** Directly inside a skill, these hold its own files, even one named SKILL.md. */
export const SUPPORT_FOLDERS = new Set(['references', 'templates', 'assets', 'scripts']);

const MAX_DEPTH = 16;
const MAX_FOLDERS = 50_000;

export interface ParsedSkill {
  /** Null where the file gives none; Hermes then uses the folder's name. */
  name: string | null;
  description: string;
  version: string | null;
  tags: string[];
  frontmatter: Mapping;
  body: string;
  /** What is wrong with the file, if anything. The other fields hold what could be read. */
  problem: string | null;
}

/** Hermes still loads a skill whose YAML is broken, taking each line as `key: value`. */
function looseFields(yaml: string): Mapping {
  const lines = yaml.matchAll(/^([^\s:][^:\n]*):(.*)$/gm);
  return Object.fromEntries([...lines].map(([, key = '', value = '']) => [key.trim(), value.trim()]));
}

export function parseSkill(source: string): ParsedSkill {
  const text = plainText(source);
  const fence = text.startsWith('---') ? /\n---[ \t]*(?:\n|$)/.exec(text) : null;
  if (!fence) {
    const problem = text.startsWith('---')
      ? 'Its frontmatter is never closed: add a line with "---" after the last field.'
      : 'It has no frontmatter: the first line must be "---", followed by a name and a description.';
    return { name: null, description: '', version: null, tags: [], frontmatter: {}, body: text, problem };
  }
  const yaml = text.slice(3, fence.index + 1);
  const parsed = parseMapping(yaml);
  const frontmatter = 'values' in parsed ? parsed.values : looseFields(yaml);
  const field = (key: string): string | null => {
    // As typed: version 1.10 is not the number 1.1.
    const node = 'document' in parsed ? parsed.document.get(key, true) : undefined;
    const typed =
      isScalar(node) && node.value !== null && typeof node.value !== 'string' ? node.source : undefined;
    return typed ?? (stringsAt(frontmatter, [key]).join(' ') || null);
  };
  const tags = [
    ...stringsAt(frontmatter, ['metadata', 'hermes', 'tags']),
    ...stringsAt(frontmatter, ['tags']),
  ];
  const missing = ['name', 'description'].filter((key) => field(key) === null);
  const incomplete = missing.length > 0 ? `Its frontmatter has no ${missing.join(' and no ')}.` : null;
  return {
    name: field('name'),
    description: field('description') ?? '',
    version: field('version'),
    tags: [...new Set(tags.flatMap((tag) => tag.split(',').map((part) => part.trim())))].filter(Boolean),
    frontmatter,
    body: text.slice(fence.index + fence[0].length),
    problem: 'error' in parsed ? `Its frontmatter is not valid YAML: ${parsed.error}.` : incomplete,
  };
}

export interface SkillScan {
  /** Each folder that Hermes takes for a skill, as a subject's path. */
  folders: string[];
  /** Each skill that is one Markdown file. */
  files: string[];
  /** What each of the folders held. */
  entries: Map<string, Dirent[]>;
  /** Folders that could not be searched: nothing can be said about the skills under them. */
  unknown: string[];
  problems: Problem[];
}

/** From the home's root, with forward slashes; absolute outside the home. */
function homeRelative(homePath: string, path: string): string {
  const inside = relative(homePath, path);
  return (inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside).replaceAll(sep, '/');
}

/** Whether a skill's path is that of one file, and not of a folder. */
export function isSingleFile(full: string): boolean {
  return full.endsWith('.md') && existsSync(full) && statSync(full).isFile();
}

/** Hermes loads any NAME.md by that name. Notes lie about too, so the desk wants a frontmatter, or a skill's name at the top. */
function looksLikeSkill(full: string, atTop: boolean): boolean {
  const name = basename(full);
  if (!name.endsWith('.md') || /^(\.|(skill|description|readme)\.md$)/i.test(name)) return false;
  try {
    return (
      (atTop && name === name.toLowerCase()) ||
      /^---\s*\n(?:(?!---).*\n)*?name:/.test(plainText(fileText(full)))
    );
  } catch {
    return false;
  }
}

interface Folder {
  path: string;
  real: string;
  depth: number;
  /** What lies in it belongs to a skill. */
  owned: boolean;
}

/** Searches the given roots as Hermes does. A folder that two paths reach counts once, so link loops end. */
export function findSkillFolders(homePath: string, roots: string[]): SkillScan {
  const scan: SkillScan = { folders: [], files: [], entries: new Map(), unknown: [], problems: [] };
  const seen = new Set<string>();
  // Links wait their turn, so that a folder is known by its own path where it has one.
  const links = roots.map((path) => ({ path, depth: 0, owned: false }));
  const giveUp = (path: string, cause: string): void => {
    scan.unknown.push(path);
    scan.problems.push({ file: resolve(homePath, path), message: `Cannot be searched for skills: ${cause}` });
  };
  const isInSkill = (path: string): boolean => scan.folders.some((folder) => path.startsWith(`${folder}/`));
  const search = ({ path, real, depth, owned }: Folder): void => {
    if (seen.has(real)) return;
    seen.add(real);
    if (depth > MAX_DEPTH) return giveUp(path, `it is more than ${MAX_DEPTH} folders deep.`);
    if (seen.size > MAX_FOLDERS) throw new Error(`it holds more than ${MAX_FOLDERS} folders.`);
    let entries: Dirent[];
    try {
      entries = readdirSync(real, { withFileTypes: true });
    } catch (error) {
      // Even "no such folder": it was there a moment ago, so it is being moved, and the next scan will tell.
      return giveUp(path, messageOf(error));
    }
    const isSkill = depth > 0 && entries.some((entry) => entry.name === SKILL_FILE && !entry.isDirectory());
    if (isSkill) {
      scan.folders.push(path);
      scan.entries.set(path, entries);
    }
    const misnamed = !isSkill && entries.find(({ name }) => /^skill\.md(\.txt)?$/i.test(name));
    if (misnamed && depth > 0 && !isInSkill(path))
      scan.problems.push({
        file: resolve(homePath, path, misnamed.name),
        message: `Hermes does not load it: the file must be named exactly ${SKILL_FILE}.`,
      });
    for (const entry of entries) {
      if (UNSEARCHED_FOLDERS.has(entry.name) || (isSkill && SUPPORT_FOLDERS.has(entry.name))) continue;
      const child = { path: `${path}/${entry.name}`, depth: depth + 1, owned: owned || isSkill };
      if (entry.isDirectory()) search({ ...child, real: join(real, entry.name) });
      else if (entry.isSymbolicLink()) links.push(child);
      else if (!child.owned && entry.isFile() && looksLikeSkill(join(real, entry.name), depth === 0))
        scan.files.push(child.path);
    }
  };
  for (const link of links) {
    try {
      const real = realpathSync.native(resolve(homePath, link.path));
      if (statSync(real).isDirectory()) search({ ...link, real });
      else if (
        !link.owned &&
        isSingleFile(real) &&
        looksLikeSkill(resolve(homePath, link.path), link.depth === 1)
      )
        scan.files.push(link.path);
    } catch (error) {
      // A link that leads nowhere may lead to a disk that is not mounted.
      if (isInSkill(link.path)) scan.unknown.push(link.path);
      else giveUp(link.path, messageOf(error));
    }
  }
  scan.folders.sort();
  return scan;
}

export function scanSkills(homePath: string): SkillScan {
  const config = readConfig(homePath);
  const own = readdirSync(homePath).includes(SKILLS_FOLDER) ? [SKILLS_FOLDER] : [];
  const scan = findSkillFolders(homePath, [
    ...own,
    ...config.externalDirs.map((dir) => homeRelative(homePath, dir)),
    ...pluginSkillRoots(homePath),
  ]);
  return config.problem ? { ...scan, problems: [config.problem, ...scan.problems] } : scan;
}
