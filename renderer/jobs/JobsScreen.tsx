import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Loaded, Page } from '../ui/layout.tsx';
import { Table } from '../ui/Table.tsx';

export default function JobsScreen(): ReactNode {
  const records = useQuery(api.confidence.records.queryOptions({ input: {} }));
  return (
    <Page title="Jobs" fill>
      <Loaded query={records}>
        {({ cron_jobs }) => (
          <Table
            fill
            label="Jobs"
            rows={cron_jobs}
            rowKey={(job) => job.id}
            columns={[{ title: 'Job', cell: (job) => <Link href={links.cronJob(job.id)}>{job.name}</Link> }]}
          />
        )}
      </Loaded>
    </Page>
  );
}
