import { outputOfRun, usualOutputsOfJob } from '../../app/job-outputs.ts';
import { reflexOfJob } from '../../app/job-reflex.ts';
import { findJob } from '../../jobs/listing.ts';
import { procedures } from '../procedure.ts';

const { jobPage: on } = procedures;

export const jobPage = on.router({
  usualOutputs: on.usualOutputs.handler(({ context: { desk }, input }) =>
    usualOutputsOfJob(desk, findJob(desk, input.id)),
  ),
  output: on.output.handler(({ context, input }) => outputOfRun(context.desk, input.id, input.run, input.at)),
  reflex: on.reflex.handler(({ context: { desk }, input }) => reflexOfJob(desk, findJob(desk, input.id))),
});
