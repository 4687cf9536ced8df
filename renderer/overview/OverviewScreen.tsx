import { useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { type Overview, type OverviewLine, TROUBLE } from '../../shared/overview.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { useEngine } from '../live.ts';
import { When } from '../ui/format.tsx';
import { Empty, Loaded, Notice, Page, Section } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';
import { EmptyHome, ReadingHome } from './FirstRun.tsx';
import { Lines } from './Lines.tsx';
import './overview.css';
import { useVisit } from './visit.ts';

const isTrouble = ({ kind }: OverviewLine): boolean => TROUBLE.includes(kind);

/** Names the older trouble, which what is new may push out of sight. */
function StillOpen({ lines }: { lines: OverviewLine[] }): ReactNode {
  const [worst, ...others] = lines.filter(
    (line) => isTrouble(line) && !line.change && line.kind !== 'unreadable',
  );
  if (!worst || !lines.some((line) => line.change && !isTrouble(line))) return null;
  return (
    <Notice tone="bad">
      Still not solved: <Prose text={worst.title} />
      {others.length > 0 && ` And ${plural(others.length, 'more problem')} from before.`}
    </Notice>
  );
}

function Verdict({ state, lines, snoozed, used }: Overview): ReactNode {
  const { lost, progress } = useEngine();
  if (lost) return null;
  if (state === 'trouble') return <StillOpen lines={lines} />;
  if (state === 'reading')
    return <Notice>{progress?.stage ?? 'Reading the home'}, so this list may not be complete yet.</Notice>;
  if (state === 'snoozed') {
    const { length } = snoozed.filter(isTrouble);
    return (
      <Notice tone="warn">{plural(length, 'problem is', 'problems are')} snoozed, and not solved.</Notice>
    );
  }
  if (!used)
    return <Notice>No history to judge yet. Use Hermes as usual: each turn is read as it finishes.</Notice>;
  if (lines.length > 0) return <Notice tone="good">No job or skill is failing.</Notice>;
  return (
    <Empty icon={CircleCheck} title="All is well">
      No job or skill is failing.
    </Empty>
  );
}

function Findings({ error, ...overview }: Overview & { error: Error | null }): ReactNode {
  const { lines, snoozed, last_visit } = overview;
  const unread = lines.filter(({ kind }) => kind === 'unreadable');
  const changed = lines.filter((line) => line.change && !unread.includes(line));
  const standing = lines.filter((line) => !line.change && !unread.includes(line));
  const unsolved = snoozed.filter(isTrouble).length;
  return (
    <div className="overview">
      {error ? (
        <Notice tone="bad">
          This list is out of date: <Prose text={error.message} />
        </Notice>
      ) : (
        <Verdict {...overview} />
      )}
      <Lines lines={unread} />
      {changed.length > 0 && (
        <Section title="Since your last visit" hint={last_visit && <When at={last_visit} />}>
          <Lines lines={changed} />
        </Section>
      )}
      {standing.length > 0 && (
        <Section title={changed.length > 0 ? 'From before' : 'Needs you'}>
          <Lines lines={standing} />
        </Section>
      )}
      {snoozed.length > 0 && (
        <details className="snoozed">
          <summary>
            {snoozed.length} snoozed
            {unsolved > 0 && <span className="warn"> · {plural(unsolved, 'problem')} not solved</span>}
          </summary>
          <Lines lines={snoozed} />
        </details>
      )}
    </div>
  );
}

function Watching({ skills, jobs }: Overview): ReactNode {
  return (
    <p className="muted truncate">
      Watching {plural(skills, 'skill')} and {plural(jobs, 'job')}. The desk changes nothing until you act.{' '}
      <Link href={links.settings()}>What it reads</Link>
    </p>
  );
}

export default function OverviewScreen(): ReactNode {
  const { data: status } = useQuery(api.app.status.queryOptions());
  const query = useQuery(api.overview.read.queryOptions());
  const catchingUp = useEngine((engine) => engine.catchingUp);
  const { data } = query;
  const reading = catchingUp || data?.state === 'reading';
  useVisit(data !== undefined && !reading);
  const blank = data && !data.used && data.lines.length + data.snoozed.length === 0;
  const empty = blank && data.skills + data.jobs === 0;
  const body = (overview: Overview): ReactNode => {
    if (status && blank && reading) return <ReadingHome home={status.home} />;
    if (status && empty) return <EmptyHome home={status.home} />;
    return <Findings {...overview} error={query.error} state={reading ? 'reading' : overview.state} />;
  };
  return (
    <Page title="Overview" detail={data && !reading && !empty && <Watching {...data} />}>
      <Loaded query={query}>{body}</Loaded>
    </Page>
  );
}
