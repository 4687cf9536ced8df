import { jobDetail, listIncidents, listJobs, runsPage } from '../../jobs/listing.ts';
import { procedures } from '../procedure.ts';

const { jobs: on } = procedures;

export const jobs = on.router({
  list: on.list.handler(({ context }) => listJobs(context.desk)),
  detail: on.detail.handler(({ context, input }) => jobDetail(context.desk, input.id)),
  runs: on.runs.handler(({ context, input }) => runsPage(context.desk, input)),
  incidents: on.incidents.handler(({ context, input }) => listIncidents(context.desk, input)),
});
