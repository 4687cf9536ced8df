import { existsSync } from 'node:fs';
import type { Actor } from '../../../shared/actor.ts';
import type { Outline } from '../../../shared/contract/reflexes.ts';
import { isWaiting, type Proposal } from '../../../shared/proposal.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { readConfig } from '../../hermes/config.ts';
import type { Trial } from '../../reflexes/verify/dry-run/dry-run.ts';
import { editReflex } from '../../reflexes/program/file/edit.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { isFolder, jobFolder, localPath, lostFolder, recentFolders } from '../../reflexes/folder.ts';
import { listReflexes } from '../../reflexes/registry/reflexes.ts';
import { scriptsCalled } from '../../reflexes/registry/scripts.ts';
import { needsFolder } from '../../reflexes/program/pin.ts';
import type { Desk } from '../../store/desk.ts';
import { editProposal } from '../edit.ts';
import { proposalFiles } from '../proposals.ts';
import { propose } from '../propose.ts';
import { findSource } from './source.ts';

const SUGGESTED = 3;

/** Its job's folder comes first, then those given to other reflexes, so that the operator is asked only once. */
function knownFolders(desk: Desk, file: ReflexFile): string[] {
  const { cron_job } = file.when.scope;
  const all = [
    cron_job && jobFolder(desk, cron_job),
    ...listReflexes(desk).map((reflex) => reflex.file.when.scope.cwd),
    ...readConfig(desk.home.path).terminalFolders,
    ...recentFolders(desk),
  ];
  return [...new Set(all)].filter(
    (path): path is string => !!path && !path.startsWith('.') && isFolder(localPath(path)),
  );
}

export function reflexFolderOf(desk: Desk, { file, skillDir }: Trial): Outline['folder'] {
  const path = file.when.scope.cwd ?? null;
  if (path && isFolder(localPath(path))) return { path, status: 'present', suggestions: [] };
  if (!file.steps.some(needsFolder)) return { path, status: 'not_needed', suggestions: [] };
  return { path, status: path ? 'missing' : 'unset', suggestions: otherFolders(desk, { file, skillDir }) };
}

/** Folders on this machine that it might run in instead, those that hold its scripts first. */
export function otherFolders(desk: Desk, { file, skillDir }: Pick<Trial, 'file' | 'skillDir'>): string[] {
  const scriptsIn = (cwd: string): number =>
    scriptsCalled({ ...file, when: { ...file.when, scope: { ...file.when.scope, cwd } } }, skillDir).filter(
      existsSync,
    ).length;
  return knownFolders(desk, file)
    .filter((path) => path !== file.when.scope.cwd)
    .sort((a, b) => scriptsIn(b) - scriptsIn(a))
    .slice(0, SUGGESTED);
}

/** A remote backend's folders cannot be seen from here, so only a local one is checked. */
export function requireUsableFolder(desk: Desk, cwd: string): void {
  if (readConfig(desk.home.path).terminalBackend === 'local' && !isFolder(localPath(cwd))) {
    throw new Refusal('no_folder', `${cwd} is not a folder on this machine.`);
  }
}

export function setFolder(desk: Desk, actor: Actor, id: string, cwd: string): Proposal {
  requireUsableFolder(desk, cwd);
  const { yaml, skill, item } = findSource(desk, { id });
  const text = editReflex(yaml, { cwd }, lostFolder(desk));
  if (item && isWaiting(item))
    return editProposal(desk, actor, item.id, { [proposalFiles(desk, item.id)[0]?.path ?? '']: text });
  const { name } = requireReflex(text, id);
  return propose(desk, actor, {
    kind: 'reflex',
    subject: name,
    skill,
    files: { [`${name}.yaml`]: text },
    origin: actor.kind,
    summary: `Run in ${cwd}`,
  });
}
