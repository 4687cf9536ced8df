import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Suggestions } from '../skills/Suggestions.tsx';
import { Trends } from '../trends/Trends.tsx';
import { Empty, Loaded, Page } from '../ui/layout.tsx';
import { Failing } from './Failing.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import './overview.css';
import { Saved } from './Saved.tsx';

export default function OverviewScreen(): ReactNode {
  const { data: status } = useQuery(api.app.status.queryOptions());
  const records = useQuery(api.confidence.records.queryOptions({ input: {} }));
  const { data: suggestions = [] } = useQuery(api.confidence.suggestions.queryOptions());
  const failing = new Set(records.data?.skills.flatMap((skill) => (skill.failing ? skill.name : [])));
  const patches = suggestions.filter(({ kind, skill }) => kind === 'patch_skill' && failing.has(skill));
  const watching = records.data && status?.indexed && (
    <span className="muted truncate" title={status.home.path}>
      Watching {plural(records.data.skills.filter((skill) => skill.path).length, 'skill')} and{' '}
      {plural(records.data.cron_jobs.filter((job) => job.present).length, 'cron job')}. The desk changes
      nothing until you act.
    </span>
  );
  return (
    <Page title="Overview" detail={watching}>
      {status?.indexed === false ? (
        <Empty title="Reading your Hermes home">
          The newest history comes first. Nothing in {status.home.path} is changed.
        </Empty>
      ) : (
        <Loaded query={records}>
          {({ skills, cron_jobs }) => (
            <>
              <NeedsYou skills={skills} />
              <Failing skills={skills} cron_jobs={cron_jobs} patches={patches} />
              <Suggestions suggestions={suggestions.filter((each) => !patches.includes(each))} />
              <Saved />
              <Trends />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}
