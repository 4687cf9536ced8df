import { Refusal } from '../../../shared/reason.ts';
import { listIncidents, listJobs } from '../../jobs/listing.ts';
import { procedures } from '../procedure.ts';

const { jobs: on } = procedures;

export const jobs = on.router({
  list: on.list.handler(({ context }) => listJobs(context.desk)),
  detail: on.detail.handler(({ context: { desk }, input: { id } }) => {
    const job = listJobs(desk).find((each) => each.id === id);
    if (!job) throw new Refusal('no_cron_job', `No cron job has the id "${id}".`);
    return { job, incidents: listIncidents(desk, { job: id }), days: [] };
  }),
  runs: on.runs.handler(() => ({ runs: [], total: 0 })),
  incidents: on.incidents.handler(({ context, input }) => listIncidents(context.desk, input)),
});
