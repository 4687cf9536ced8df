import { useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import type { CronRow, SkillRow } from '../../shared/record.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { useEngine } from '../live.ts';
import { Suggestions } from '../skills/Suggestions.tsx';
import { Loaded, Page } from '../ui/layout.tsx';
import { Failing } from './Failing.tsx';
import { EmptyHome, Reading } from './FirstRun.tsx';
import { NeedsYou } from './NeedsYou.tsx';
import './overview.css';
import { Saved } from './Saved.tsx';

// The charts are most of this screen's code, and start below the fold.
const Trends = lazy(async () => ({ default: (await import('../trends/Trends.tsx')).Trends }));

interface Records {
  skills: SkillRow[];
  cron_jobs: CronRow[];
}

function Findings({ skills, cron_jobs }: Records): ReactNode {
  const { data: suggestions = [] } = useQuery(api.confidence.suggestions.queryOptions());
  const failing = new Set(skills.flatMap((skill) => (skill.failing ? skill.name : [])));
  const patches = suggestions.filter(({ kind, skill }) => kind === 'patch_skill' && failing.has(skill));
  return (
    <>
      <NeedsYou skills={skills} />
      <Failing skills={skills} cron_jobs={cron_jobs} patches={patches} />
      <Suggestions suggestions={suggestions.filter((each) => !patches.includes(each))} />
      <Saved />
      <Suspense>
        <Trends />
      </Suspense>
    </>
  );
}

function Watching({ skills, cron_jobs }: Records): ReactNode {
  const stage = useEngine(({ progress, catchingUp }) => catchingUp && progress?.stage);
  if (stage) return <p className="muted truncate">{stage}, so these figures are not final yet.</p>;
  return (
    <p className="muted truncate">
      Watching {plural(skills.filter((skill) => skill.path).length, 'skill')} and{' '}
      {plural(cron_jobs.filter((job) => job.present).length, 'cron job')}. The desk changes nothing until you
      act. <Link href={links.settings()}>What it reads</Link>
    </p>
  );
}

export default function OverviewScreen(): ReactNode {
  const { data: status } = useQuery(api.app.status.queryOptions());
  const query = useQuery(api.confidence.records.queryOptions({ input: {} }));
  const busy = useEngine(({ progress }) => progress !== null);
  const all = [...(query.data?.skills ?? []), ...(query.data?.cron_jobs ?? [])];
  // Before the first use is scored, every skill would be called never used.
  const reading = !status?.indexed || (busy && all.every(({ use_count }) => use_count === 0));
  const episodes = useQuery(api.episodes.summary.queryOptions({ enabled: all.length === 0 })).data?.episodes;
  const waiting = useQuery(api.inbox.counts.queryOptions()).data?.waiting;
  const empty = all.length === 0 && episodes === 0 && waiting === 0;
  return (
    <Page title="Overview" detail={query.data && !reading && !empty && <Watching {...query.data} />}>
      {status && reading ? (
        <Reading home={status.home} />
      ) : (
        <Loaded query={query}>
          {(records) => (status && empty ? <EmptyHome home={status.home} /> : <Findings {...records} />)}
        </Loaded>
      )}
    </Page>
  );
}
