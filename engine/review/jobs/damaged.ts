import { type Actor, requireOperator } from '../../../shared/actor.ts';
import type { RestoredJobs } from '../../../shared/job-edit.ts';
import { Refusal } from '../../../shared/reason.ts';
import { SPENT } from '../../../shared/version.ts';
import type { Desk } from '../../store/desk.ts';
import { setDamagedJobsAside } from '../../versions/damaged-jobs.ts';
import { historyOf } from '../../versions/history.ts';
import { withWriteLock } from '../../versions/intent.ts';
import { scanHome } from '../../versions/scan.ts';
import { listSubjects } from '../../versions/subjects.ts';
import { writeHome } from '../../versions/write.ts';
import { withInbox } from '../lock.ts';
import { checkBases } from '../staleness.ts';
import { takeInUnreviewed } from '../unreviewed.ts';

/**
 * Replaces a jobs file that Hermes cannot read with the jobs as they were last seen. If it is cut short, the jobs
 * are missing from the home, and so wait in the inbox to be restored.
 */
export function restoreDamagedJobs(desk: Desk, actor: Actor): RestoredJobs {
  requireOperator(actor, 'restore the jobs');
  return withInbox(desk, () =>
    withWriteLock(desk, () => {
      scanHome(desk);
      takeInUnreviewed(desk);
      const jobs = listSubjects(desk, 'job').filter(({ present }) => present);
      if (jobs.length === 0) throw new Refusal('no_version', 'The desk has seen no job here to restore.');
      const kept_as = setDamagedJobsAside(desk, actor);
      scanHome(desk);
      const spent = jobs.filter((job) => historyOf(desk, job).at(-1)?.origin === SPENT);
      const back = jobs.filter((job) => !spent.includes(job));
      if (back.length > 0)
        writeHome(desk, actor, {
          changes: back.map(({ id, snapshot }) => ({ subject: id, base: null, next: snapshot })),
          origin: 'rollback',
          action: 'rollback',
          reason: `The jobs file was damaged, and is kept as ${kept_as}`,
        });
      takeInUnreviewed(desk);
      checkBases(desk, true);
      return { kept_as, restored: back.map(({ name }) => name), spent: spent.map(({ name }) => name) };
    }),
  );
}
