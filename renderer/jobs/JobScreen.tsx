import { useQuery } from '@tanstack/react-query';
import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CronPage } from '../../shared/contract/confidence.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { EpisodeList } from '../episodes/EpisodeList.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loaded, Notice, Page } from '../ui/layout.tsx';
import { PageTabs } from '../ui/PageTabs.tsx';
import { TrackRecordView } from '../skills/TrackRecordView.tsx';
import { Trouble } from '../skills/Trouble.tsx';

function Record({ page }: { page: CronPage }): ReactNode {
  const { job, drift } = page;
  const facts: [string, ReactNode][] = [
    [
      'Prompt',
      job.prompt && (
        <span className="clamped" title={job.prompt}>
          {job.prompt}
        </span>
      ),
    ],
    ['Schedule', job.schedule && <code>{job.schedule}</code>],
    ['Last run', job.last_used_at && <When at={job.last_used_at} />],
    ['Hermes says', job.hermes_status],
  ];
  return (
    <>
      <div className="stack">
        <dl className="facts">
          {facts
            .filter(([, value]) => value)
            .map(([name, value]) => (
              <div key={name} className="fact">
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
        </dl>
        <Trouble record={job} drift={drift} scope={{ cron_job: job.id }} />
        {job.hermes_status === 'ok' && job.recent.at(-1) === 'failure' && (
          <Notice tone="warn">
            Hermes reports its last run as “ok” because the agent replied, but the task failed.
          </Notice>
        )}
      </div>
      {job.use_count === 0 ? (
        <Empty icon={Clock} title="No run to judge">
          {job.script_only
            ? 'This job runs a script and no model, so Hermes keeps no transcript of it. Its output is in the home, under cron/output.'
            : 'Its record starts with the first run that reaches the model.'}
        </Empty>
      ) : (
        <TrackRecordView of={{ kind: 'cron', name: job.id }} record={job} detail={page} />
      )}
    </>
  );
}

export default function JobScreen({ id }: { id: string }): ReactNode {
  const query = useQuery(api.confidence.cronJob.queryOptions({ input: { id } }));
  const job = query.data?.job;
  return (
    <Page title={job?.name ?? 'Cron job'} parent={{ title: 'Jobs', link: links.jobs }} fill>
      <Loaded query={query}>
        {(page) => (
          <PageTabs
            tabs={[
              { id: 'record', label: 'Record', body: <Record page={page} /> },
              {
                id: 'episodes',
                label: 'Episodes',
                count: page.job.use_count,
                body: <EpisodeList filter={{ cron_job: id }} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
