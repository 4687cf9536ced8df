import { oc } from '@orpc/contract';
import { z } from 'zod';
import { EditableJob, JobEdit, MissingJobs, RestoredJobs } from '../job-edit.ts';
import { Proposal } from '../proposal.ts';
import { Time } from '../time.ts';

/** Its id or its name. */
const job = z.string().min(1);

export const jobEdits = {
  /** Null for a job that is known only from its runs. */
  editable: oc.input(z.object({ job })).output(EditableJob.nullable()),
  /** Puts an edit in the inbox, or returns the same one if it waits there already. It writes nothing in the home. */
  propose: oc.input(z.object({ job, edit: JobEdit })).output(Proposal),
  missing: oc.output(MissingJobs),
  /** Sets a damaged jobs file aside, and writes the jobs as they were last seen. */
  restore: oc.output(RestoredJobs),
  /** The first few runs that a schedule would have from now. A bad one is refused. */
  nextRuns: oc
    .input(z.object({ schedule: z.string().max(200) }))
    .output(z.object({ runs: z.array(Time), time_zone: z.string() })),
};
