import { posix } from 'node:path';
import { hasConflict } from '../../shared/conflicts.ts';
import { type Finding, isOffer, isWaiting } from '../../shared/proposal.ts';
import type { FileDiff } from '../../shared/version.ts';
import { readConfig } from '../hermes/config.ts';
import { memoryFault } from '../hermes/memory-writes.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import { isWritablePath, skillFileFault } from '../hermes/skill-limits.ts';
import { parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { findSecrets } from '../text/secrets.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { listSubjects } from '../versions/subjects.ts';
import { filesOf, prefixOf } from './changes.ts';
import { dangerousCommands } from './checks/commands.ts';
import { hiddenCharacters } from './checks/hidden.ts';
import { type AddedLine, newLines } from './checks/lines.ts';
import { type Change, expected, type Item } from './items.ts';
import { jobFindings } from './jobs/changes.ts';
import { weakenedSections } from './protection.ts';
import { reflexFindings } from './reflex-changes.ts';
import { skillFindings } from './skill-findings.ts';
import { notRevertible } from './unreviewed.ts';

const MAX_PER_CHECK = 20;

/** Hermes loads neither of two skills that share a name. */
function nameClash(desk: Desk, change: Change): string | null {
  const nameIn = (snapshot: string | null): string | null =>
    parseSkill(snapshotText(desk, snapshot, SKILL_FILE) ?? '').name;
  if (change.next === change.base) return null;
  const name = nameIn(change.next);
  if (change.next === null || (change.base !== null && name === nameIn(change.base))) return null;
  const folder = change.base === null ? posix.basename(change.path) : null;
  if (pluginOf(desk.home.path, change.path)) return null;
  const twin = listSubjects(desk, 'skill').find(
    (other) =>
      other.present &&
      other.id !== change.subject_id &&
      other.path !== change.path &&
      !pluginOf(desk.home.path, other.path) &&
      (other.name === name || posix.basename(other.path) === folder),
  );
  return twin ? `${twin.path} has the same name, and Hermes would load neither.` : null;
}

function formatFindings(desk: Desk, item: Item, change: Change, files: FileDiff[]): Finding[] {
  const prefix = prefixOf(item, change);
  const faultIn = (path: string, text: string): string | null => {
    if (change.kind === 'memory')
      return memoryFault(readConfig(desk.home.path).values, change.path, text, files[0]?.before ?? '');
    return change.kind === 'skill' && isWritablePath(path) ? skillFileFault(path, text) : null;
  };
  const faults = files.map(({ path, after }) => ({
    path,
    detail: after === null ? null : faultIn(path.slice(prefix.length), after),
  }));
  if (change.kind === 'skill') faults.push({ path: prefix + SKILL_FILE, detail: nameClash(desk, change) });
  // What is live already, or was before, can be kept, whatever Hermes's writer would say.
  const blocks = change.next !== expected(change) && (item.form !== 'rollback' || item.edited);
  return faults.flatMap(({ path, detail }): Finding[] =>
    detail ? [{ check: 'format', blocks, path, detail }] : [],
  );
}

function conflicts(files: FileDiff[]): Finding[] {
  return files
    .filter(({ before, after }) => hasConflict(after ?? '') && !hasConflict(before ?? ''))
    .map(({ path }) => ({
      check: 'format',
      blocks: true,
      path,
      detail: 'A merge conflict is not settled yet.',
    }));
}

function secrets(lines: AddedLine[]): Finding[] {
  return lines
    .filter(({ text }) => findSecrets(text).length > 0 || /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/.test(text))
    .map(({ path, line }) => ({
      check: 'secrets',
      blocks: false,
      path,
      line,
      detail: 'This looks like a secret, and the model would be sent it.',
    }));
}

/** Every check but the search for near-duplicates, blocking findings first. */
export function findingsOn(desk: Desk, item: Item): Finding[] {
  const files = item.changes.map((change) => filesOf(desk, item, [change]));
  const lines = newLines(files.flat());
  const warnings = [secrets, dangerousCommands, hiddenCharacters].flatMap((check) =>
    check(lines).slice(0, MAX_PER_CHECK),
  );
  if (isOffer(item)) return warnings;
  const rules = item.changes.flatMap((change, at) => [
    ...formatFindings(desk, item, change, files[at] ?? []),
    ...(isWaiting(item) ? jobFindings(desk, item, change, prefixOf(item, change)) : []),
    ...weakenedSections(desk, change, newLines(files[at] ?? [])),
  ]);
  const losses = (isWaiting(item) ? notRevertible(desk, item) : []).map(
    (detail): Finding => ({ check: 'format', blocks: false, detail }),
  );
  return [
    ...conflicts(files.flat()),
    ...reflexFindings(desk, item),
    ...rules,
    ...skillFindings(desk, item),
    ...losses,
    ...warnings,
  ].sort((a, b) => Number(b.blocks) - Number(a.blocks));
}
