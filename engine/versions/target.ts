import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { SKILLS_FOLDER } from '../hermes/layout.ts';
import { isSingleFile, MEMORY_FILES, SKILL_FILE, UNSEARCHED_FOLDERS } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { isSecretFile } from '../text/secret-files.ts';
import type { TargetKind } from './capture.ts';
import { isKept, isNestedSkillFile, ownKind } from './listing.ts';
import type { Manifest } from './snapshots.ts';
import { getSubject, subjectAt } from './subjects.ts';

/** A subject by its id, or a path from the home's root: a new subject, or (`file`) a plain file with no history. */
export type Target = { subject: string } | { kind: TargetKind; path: string };

export interface Location {
  kind: TargetKind;
  path: string;
  subject?: Subject;
  /** For a reflex or a suite, its skill's path. */
  within?: string;
}

const outside = (path: string, why: string): Refusal =>
  new Refusal('outside_folder', `"${path}" cannot be written: ${why}.`);

export const noFolderRefusal = (skill: string): Refusal =>
  new Refusal(
    'single_file',
    `${skill} is a single file, so it can have no others. Move it into a folder, as ${SKILL_FILE}.`,
  );

function checkRelative(path: string): void {
  const forbidden = process.platform === 'win32' ? /[\\:\0]|[. ](\/|$)/ : /\0/;
  if (forbidden.test(path) || path.split(/[\\/]/).some((part) => ['', '.', '..'].includes(part)))
    throw outside(path, 'a path must stay inside its folder');
}

export function isLink(path: string): boolean {
  return existsSync(dirname(path)) && (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false);
}

/** Where a path leads, though its last parts may not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync.native(path);
  if (isLink(path)) throw outside(path, 'it is a link that leads nowhere');
  return join(realPath(dirname(path)), basename(path));
}

function checkNewSkill(desk: Desk, path: string): void {
  const parts = path.split('/');
  if (parts[0] !== SKILLS_FOLDER || parts.length < 2 || parts.some((part) => UNSEARCHED_FOLDERS.has(part)))
    throw outside(path, 'Hermes would not look for a skill there');
  for (let folder = posix.dirname(path); folder !== SKILLS_FOLDER; folder = posix.dirname(folder))
    if (existsSync(resolve(desk.home.path, folder, SKILL_FILE)))
      throw outside(path, `it is inside the skill ${folder}`);
  const full = resolve(desk.home.path, path);
  if (isLink(full) && !existsSync(join(full, SKILL_FILE)))
    throw outside(path, 'it is a link to something else');
}

function skillAround(desk: Desk, kind: TargetKind, path: string): string {
  const within = path.slice(0, Math.max(0, path.lastIndexOf(kind === 'reflex' ? '/reflexes/' : '/evals/')));
  const file = path.slice(within.length + 1);
  if (!within || ownKind(file) !== kind) throw outside(path, `it is not where a skill keeps a ${kind}`);
  checkRelative(file);
  if (isSingleFile(resolve(desk.home.path, within))) throw noFolderRefusal(within);
  if (isNestedSkillFile(file)) throw outside(path, 'Hermes would take it for another skill');
  if (!subjectAt(desk, within)) checkRelative(within);
  return within;
}

export function locate(desk: Desk, target: Target): Location {
  const subject = 'subject' in target ? getSubject(desk, target.subject) : undefined;
  if (subject)
    return {
      ...subject,
      subject,
      within: subject.parent ? getSubject(desk, subject.parent).path : undefined,
    };
  const { kind, path } = target as Exclude<Target, { subject: string }>;
  const known = subjectAt(desk, path);
  // An export may replace a script that has versions by now, and its write is then one of them.
  if (known && known.kind === (kind === 'file' ? 'script' : kind)) return locate(desk, { subject: known.id });
  if (kind === 'reflex' || kind === 'suite') return { kind, path, within: skillAround(desk, kind, path) };
  checkRelative(path);
  if (kind === 'skill') checkNewSkill(desk, path);
  if (kind === 'memory' && !MEMORY_FILES.includes(path)) throw outside(path, 'it is not a memory file');
  return { kind, path };
}

export function checkNotHistory(file: string): void {
  if (/^state\.db(-\w+)?$/i.test(basename(file))) throw outside(file, "Hermes's database is only ever read");
}

/** A skill's snapshot may come from a staged record, so none of its paths is trusted. */
export function checkSkillTree(manifest: Manifest): void {
  if (!manifest.has(SKILL_FILE)) throw new Refusal('no_skill_file', `A skill needs a ${SKILL_FILE}.`);
  for (const path of manifest.keys()) {
    checkRelative(path);
    if (isNestedSkillFile(path)) throw outside(path, 'Hermes would take it for another skill');
    if (ownKind(path))
      throw outside(path, `a ${ownKind(path)} is approved by itself, not as part of a skill`);
    if (isSecretFile(path))
      throw outside(path, 'the desk keeps no copy of a file of secrets, so write it yourself');
    if (!path.split('/').every(isKept)) throw outside(path, 'the desk keeps no history of such a file');
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder))
      if (manifest.has(folder)) throw outside(path, `${folder} is a file or a link, not a folder`);
  }
}
