import { outputOfRun, usualOutputsOfJob } from '../../app/job-outputs.ts';
import { reflexOfJob } from '../../app/job-reflex.ts';
import { jobDetail } from '../../jobs/listing.ts';
import { procedures } from '../procedure.ts';

const { jobPage: on } = procedures;

export const jobPage = on.router({
  usualOutputs: on.usualOutputs.handler(({ context: { desk }, input }) =>
    usualOutputsOfJob(desk, jobDetail(desk, input.id).job),
  ),
  output: on.output.handler(({ context, input }) => outputOfRun(context.desk, input.id, input.run, input.at)),
  reflex: on.reflex.handler(({ context: { desk }, input }) =>
    reflexOfJob(desk, jobDetail(desk, input.id).job),
  ),
});
