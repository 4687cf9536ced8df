import { useQuery } from '@tanstack/react-query';
import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { TrackRecordView } from '../skills/TrackRecordView.tsx';
import { TroubleNotice } from '../skills/TroubleNotice.tsx';
import { Badge } from '../ui/controls.tsx';
import { Empty, Loaded, Page } from '../ui/layout.tsx';
import { PageTabs } from '../ui/PageTabs.tsx';
import { JobControls } from './JobControls.tsx';
import { JobVersions } from './JobVersions.tsx';
import { HealthBadge } from './marks.tsx';
import { RunsTab } from './RunsTab.tsx';
import { SummaryTab } from './SummaryTab.tsx';
import { UsualOutputs } from './UsualOutputs.tsx';

function RecordTab({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useQuery(api.confidence.cronJob.queryOptions({ input: { id } }))}>
      {(page) =>
        page.job.use_count === 0 ? (
          <Empty icon={Clock} title="No run to judge">
            Its record starts with the first run that reaches the model.
          </Empty>
        ) : (
          <>
            <TroubleNotice record={page.job} drift={page.drift} scope={{ cron_job: id }} />
            <TrackRecordView of={{ kind: 'cron', name: id }} record={page.job} detail={page} />
          </>
        )
      }
    </Loaded>
  );
}

export default function JobScreen({ id }: { id: string }): ReactNode {
  const query = useQuery(api.jobs.detail.queryOptions({ input: { id } }));
  const job = query.data?.job;
  return (
    <Page
      title={job?.name ?? 'Job'}
      parent={{ title: 'Jobs', link: links.jobs }}
      detail={
        job && (
          <>
            <HealthBadge job={job} />
            {job.script_only && <Badge title="It runs a script and calls no model">script</Badge>}
          </>
        )
      }
      actions={job && <JobControls job={id} />}
      fill
    >
      <Loaded query={query}>
        {(detail) => (
          <PageTabs
            tabs={[
              { id: 'summary', label: 'Summary', body: <SummaryTab detail={detail} /> },
              {
                id: 'runs',
                label: 'Runs',
                count: detail.job.runs,
                fill: true,
                body: <RunsTab detail={detail} />,
              },
              { id: 'outputs', label: 'Usual outputs', body: <UsualOutputs job={id} /> },
              ...(detail.job.script_only
                ? []
                : [{ id: 'record', label: 'Record', body: <RecordTab id={id} /> }]),
              { id: 'versions', label: 'Versions', fill: true, body: <JobVersions job={id} /> },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
