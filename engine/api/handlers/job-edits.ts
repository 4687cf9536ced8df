import { firstRuns, hermesClock } from '../../hermes/cron-schedule-text.ts';
import { restoreDamagedJobs } from '../../review/jobs/damaged.ts';
import { editableJob, proposeJobEdit } from '../../review/jobs/propose.ts';
import { jobLosses } from '../../review/jobs/unreviewed.ts';
import { jobsInDamagedFile } from '../../versions/damaged-jobs.ts';
import { procedures } from '../procedure.ts';

const on = procedures.jobEdits;

export const jobEdits = on.router({
  editable: on.editable.handler(({ context, input }) => editableJob(context.desk, input.job)),
  propose: on.propose.handler(({ context: { desk, actor }, input }) =>
    proposeJobEdit(desk, actor, input.job, input.edit),
  ),
  missing: on.missing.handler(({ context: { desk } }) => ({
    in_damaged_file: jobsInDamagedFile(desk).length,
    losses: jobLosses(desk),
  })),
  restore: on.restore.handler(({ context: { desk, actor } }) => restoreDamagedJobs(desk, actor)),
  nextRuns: on.nextRuns.handler(({ context: { desk }, input }) => {
    const clock = hermesClock(desk.home.path, desk.now());
    return {
      runs: firstRuns(input.schedule, clock).map((at) => new Date(at).toISOString()),
      time_zone: clock.zone,
    };
  }),
});
