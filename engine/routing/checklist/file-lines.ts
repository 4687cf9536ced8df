import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { callText } from '../../../shared/reflex/wording.ts';
import { readConfig } from '../../hermes/config.ts';
import { isFolder, jobFolder, localPath } from '../../reflexes/folder.ts';
import { needsFolder } from '../../reflexes/program/pin.ts';
import { scriptsCalled } from '../../reflexes/registry/scripts.ts';
import { otherFolders } from '../../review/reflex/folders.ts';
import { isWithin } from '../../sandbox/host.ts';
import { asksFirst } from '../../steps/effects.ts';
import type { Desk } from '../../store/desk.ts';
import { done, type LineStatus, todo } from './line.ts';

export function folderLine(desk: Desk, file: ReflexFile, skillDir: string): LineStatus {
  if (!file.steps.some(needsFolder)) return done('It needs none.');
  const { cwd, cron_job } = file.when.scope;
  const choose = { do: 'choose_folder' as const, suggestions: otherFolders(desk, { file, skillDir }) };
  if (cwd === undefined) return todo('History does not say where this ran. Where should it run?', choose);
  const { terminalBackend } = readConfig(desk.home.path);
  if (terminalBackend !== 'local')
    return done(`${cwd}, on the ${terminalBackend} backend, which cannot be checked from here.`, choose);
  const folder = localPath(cwd);
  if (!isFolder(folder)) return todo(`${cwd} is not on this machine. Where should it run?`, choose);
  const absent = scriptsCalled(file, skillDir).find((path) => isWithin(folder, path) && !existsSync(path));
  if (absent) return todo(`It calls ${relative(folder, absent)}, which is not in ${cwd}.`, choose);
  const isJobs = cron_job !== undefined && cwd === jobFolder(desk, cron_job);
  return done(isJobs ? `${cwd}, where Hermes runs the job.` : cwd, choose);
}

export function askingLine({ steps, when }: ReflexFile): LineStatus {
  const asking = steps.filter(asksFirst);
  if (asking.length === 0) return done('None.');
  if (when.scope.cron_job === undefined)
    return done(`Hermes asks each time before ${asking.map(({ id }) => `"${id}"`).join(' and ')}.`);
  return todo('Cron cannot ask, so decide now.', {
    do: 'decide_steps',
    steps: asking.map((step) => ({ id: step.id, call: callText(step) })),
  });
}
