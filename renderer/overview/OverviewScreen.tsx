import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Overview } from '../../shared/record.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { useEngine } from '../live.ts';
import { Suggestions } from '../skills/Suggestions.tsx';
import { Loaded, Page } from '../ui/layout.tsx';
import { Failing } from './Failing.tsx';
import { EmptyHome, ReadingHome } from './FirstRun.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import './overview.css';
import { SavedSummary } from './SavedSummary.tsx';

function Findings(overview: Overview): ReactNode {
  const { data: suggestions = [] } = useQuery(api.confidence.suggestions.queryOptions());
  const failing = new Set(overview.failing.skills.map((skill) => skill.name));
  const patches = suggestions.filter(({ kind, skill }) => kind === 'patch_skill' && failing.has(skill));
  return (
    <>
      <NeedsYou overview={overview} />
      <Failing {...overview.failing} judged={overview.judged} patches={patches} />
      <Suggestions suggestions={suggestions.filter((each) => !patches.includes(each))} />
      <SavedSummary />
    </>
  );
}

function Watching({ installed, cron_jobs }: Overview): ReactNode {
  const stage = useEngine(({ progress, catchingUp }) => catchingUp && progress?.stage);
  if (stage) return <p className="muted truncate">{stage}, so these figures are not final yet.</p>;
  return (
    <p className="muted truncate">
      Watching {plural(installed, 'skill')} and {plural(cron_jobs, 'cron job')}. The desk changes nothing
      until you act. <Link href={links.settings()}>What it reads</Link>
    </p>
  );
}

export default function OverviewScreen(): ReactNode {
  const { data: status } = useQuery(api.app.status.queryOptions());
  const query = useQuery(api.confidence.overview.queryOptions());
  const busy = useEngine(({ progress }) => progress !== null);
  const { skills = 0, cron_jobs = 0, used = false } = query.data ?? {};
  const bare = skills + cron_jobs === 0 && !used;
  // Before the first use is scored, every skill would be called never used.
  const reading = !status?.indexed || (busy && !used);
  const episodes = useQuery(api.episodes.summary.queryOptions({ enabled: bare })).data?.episodes;
  const waiting = useQuery(api.inbox.counts.queryOptions()).data?.waiting;
  const empty = bare && episodes === 0 && waiting === 0;
  return (
    <Page title="Overview" detail={query.data && !reading && !empty && <Watching {...query.data} />}>
      {status && reading ? (
        <ReadingHome home={status.home} />
      ) : (
        <Loaded query={query}>
          {(overview) => (status && empty ? <EmptyHome home={status.home} /> : <Findings {...overview} />)}
        </Loaded>
      )}
    </Page>
  );
}
