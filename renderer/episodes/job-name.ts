import { useQuery } from '@tanstack/react-query';
import { api } from '../api.ts';

/** The name of the job that an episode is a run of. */
export function useJobName(job: string | null): string | undefined {
  const { data } = useQuery(api.outcomes.facets.queryOptions({ enabled: job !== null }));
  return data?.cron_job.find(({ id }) => id === job)?.label;
}
