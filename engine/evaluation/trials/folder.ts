import { realpathSync } from 'node:fs';
import { Refusal } from '../../../shared/reason.ts';
import type { Case } from '../../../shared/suite.ts';
import { hermesFolders } from '../../hermes/homes.ts';
import { isFolder, localPath } from '../../reflexes/folder.ts';
import { isWithin } from '../../sandbox/host.ts';
import type { Desk } from '../../store/desk.ts';

/** Out of sight even where a case works in the folder around them. */
export function privateFolders(desk: Desk): string[] {
  return [...hermesFolders(desk.home.path), desk.dataDir, desk.dir];
}

export function isOffLimits(desk: Desk, folder: string): boolean {
  const real = realpathSync(folder);
  return real === '/' || privateFolders(desk).some((own) => isWithin(realpathSync(own), real));
}

/** The real folder that a case is to see, if it names one. */
export function folderOf(desk: Desk, { name, folder }: Case): string | undefined {
  if (folder === undefined) return undefined;
  const path = localPath(folder);
  if (!isFolder(path))
    throw new Refusal('no_folder', `Case "${name}" needs the folder ${folder}, which is not there.`);
  if (isOffLimits(desk, path))
    throw new Refusal(
      'bad_folder',
      `Case "${name}" cannot work in ${folder}: a trial never sees a Hermes home, the desk's data or the whole disk.`,
    );
  return realpathSync(path);
}
