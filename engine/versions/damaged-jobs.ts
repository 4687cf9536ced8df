import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Actor } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { JOBS_FILE } from '../hermes/cron-jobs-file.ts';
import { withJobsLock } from '../hermes/file-lock.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { bytesOfJobs, jobsIn } from './jobs.ts';
import { listSubjects } from './subjects.ts';

/** Whether the jobs file can be opened, and holds nothing that Hermes could run. */
function areJobsDamaged(desk: Desk): boolean {
  let bytes: Buffer | null = null;
  try {
    bytes = bytesOfJobs(desk);
    jobsIn(desk, bytes);
    return false;
  } catch (error) {
    if (error instanceof Refusal) return bytes !== null;
    throw error;
  }
}

/** The jobs as they were last seen, while their file is damaged. */
export function jobsInDamagedFile(desk: Desk): Subject[] {
  return areJobsDamaged(desk) ? listSubjects(desk, 'job').filter(({ present }) => present) : [];
}

/** Keeps a copy of the damaged file, which may hold an edit or a job that no version has, and returns its path. */
export function setDamagedJobsAside(desk: Desk, actor: Actor): string {
  return withJobsLock(desk.home.path, () => {
    if (!areJobsDamaged(desk))
      throw new Refusal(
        'no_change',
        `${JOBS_FILE} is not damaged.`,
        'Removed jobs are restored from the inbox.',
      );
    const file = join(desk.home.path, JOBS_FILE);
    let kept = `${file}.damaged`;
    for (let nth = 2; existsSync(kept); nth++) kept = `${file}.damaged-${nth}`;
    copyFileSync(file, kept);
    // Emptied and not renamed, since it may be a link.
    writeFileSync(file, '{"jobs": []}');
    audit(desk, actor, { action: 'set_aside', subject: JOBS_FILE, reason: `Damaged, and kept as ${kept}` });
    return kept;
  });
}
