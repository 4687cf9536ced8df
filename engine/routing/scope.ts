import { realpathSync } from 'node:fs';
import type { Reason } from '../../shared/reason.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { localPath } from '../reflexes/folder.ts';
import type { Asked } from './asked.ts';
import { belongsTo } from './rules.ts';

function real(folder: string): string {
  const path = localPath(folder);
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

const isSameFolder = (a: string, b: string): boolean => a === b || real(a) === real(b);

/** Why a reflex may not serve this request, or null when it may. */
export function outOfScope(
  { file, skill }: { file: ReflexFile; skill: string },
  asked: Pick<Asked, 'person' | 'cwd' | 'cron_job' | 'platform' | 'skills'>,
): Reason | null {
  const { scope } = file.when;
  const { person, cwd, cron_job, platform, skills } = asked;
  if (!belongsTo(scope.person, person)) {
    const asker = person ?? 'an unknown sender or a shared chat (see Settings, People)';
    return { code: 'other_person', detail: `It serves ${scope.person}, and this came from ${asker}.` };
  }
  if (scope.cron_job === undefined ? platform === 'cron' : scope.cron_job !== cron_job) {
    const serves =
      scope.cron_job === undefined ? 'a person, not a cron job' : `only the cron job ${scope.cron_job}`;
    return { code: 'other_job', detail: `It serves ${serves}.` };
  }
  if (cron_job === null && skills.some((invoked) => invoked !== skill)) {
    return {
      code: 'other_skill',
      detail: `It belongs to ${skill}, and the request invoked ${skills.join(' and ')}.`,
    };
  }
  if (scope.cwd === undefined || cwd === undefined || (cwd !== null && isSameFolder(cwd, scope.cwd)))
    return null;
  return {
    code: 'other_folder',
    detail: `It works in ${scope.cwd}, and this was asked in ${cwd ?? 'an unknown folder'}.`,
  };
}
