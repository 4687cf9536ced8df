import { useMutation, useQuery } from '@tanstack/react-query';
import { Bell, BellOff, CircleCheck, Clock, Download, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { create } from 'zustand';
import type { Incident, Job } from '../../shared/job.ts';
import { links } from '../../shared/links.ts';
import { dollars, percent, plural } from '../../shared/words.ts';
import { contains } from '../../shared/search.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { count } from '../ui/format.tsx';
import { Empty, Loaded, Page, Section } from '../ui/layout.tsx';
import { PageTabs } from '../ui/PageTabs.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { IncidentList } from './IncidentList.tsx';
import { JobTable } from './JobTable.tsx';
import { healthLook, silentTokenShare, StripLegend } from './marks.tsx';
import { MissingJobsNotice } from './MissingJobsNotice.tsx';
import { SendFailureNotice } from './SendFailureNotice.tsx';

function Actions(): ReactNode {
  const messages = useQuery(api.messages.status.queryOptions()).data;
  const save = useMutation(
    api.confidence.exportRecords.mutationOptions({
      // Without a byte-order mark, Excel misreads UTF-8.
      onSuccess: ({ file_name, text }, { format }) =>
        download(file_name, format === 'csv' ? `\ufeff${text}` : text),
    }),
  );
  return (
    <>
      {messages && (
        <Button icon={messages.on ? Bell : BellOff} onClick={() => navigate(links.settings('messages'))}>
          Messages are {messages.on ? 'on' : 'off'}
        </Button>
      )}
      {(['csv', 'json'] as const).map((format) => (
        <Button
          key={format}
          icon={Download}
          aria-label={`Export ${format.toUpperCase()}`}
          onClick={() => save.mutate({ format, of: 'cron' })}
        >
          {format.toUpperCase()}
        </Button>
      ))}
    </>
  );
}

function totalsOf(jobs: Job[]): string {
  const sum = (of: (job: Job) => number | null): number => jobs.reduce((all, job) => all + (of(job) ?? 0), 0);
  const [total_tokens, cost] = [sum((job) => job.total_tokens), sum((job) => job.total_cost_usd)];
  const silent = silentTokenShare({ total_tokens, silent_tokens: sum((job) => job.silent_tokens) });
  return [
    plural(
      sum((job) => job.runs),
      'run',
    ),
    `${count(total_tokens)} tokens`,
    cost > 0 && dollars(cost),
    silent !== null && `${percent(silent)} of tokens on runs with nothing to say`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Outside the screen, so that a look at one job does not reset it. */
const useFilter = create(() => '');
const setFilter = (text: string): void => useFilter.setState(text, true);

const worstFirst = (a: Incident, b: Incident): number =>
  b.open_jobs.length - a.open_jobs.length || b.runs - a.runs;

function JobsTab({ jobs, open }: { jobs: Job[]; open: Incident[] }): ReactNode {
  const filter = useFilter();
  const failure = useQuery(api.messages.status.queryOptions()).data?.failure;
  const missing = useQuery(api.jobEdits.missing.queryOptions()).data;
  const anyMissing = missing && missing.in_damaged_file + missing.losses.length > 0;
  const shown = jobs.filter((job) => contains([job.name, job.id, healthLook(job).label].join(' '), filter));
  if (jobs.length === 0 && !anyMissing)
    return (
      <Empty icon={Clock} title="This home has no cron jobs">
        Schedule one with “hermes cron create”. It is watched here from its first run, with no set-up.
      </Empty>
    );
  return (
    <>
      {(open.length > 0 || failure || anyMissing) && (
        <div className="stack jobs-trouble">
          {missing && <MissingJobsNotice missing={missing} />}
          <SendFailureNotice
            failure={failure}
            action={<Link href={links.settings('messages')}>Settings</Link>}
          />
          {open.length > 0 && <IncidentList incidents={open.toSorted(worstFirst)} most={2} />}
        </div>
      )}
      <div className="toolbar">
        <SearchBox
          label="Filter"
          placeholder="Filter by name or health"
          size={22}
          value={filter}
          onChange={setFilter}
        />
        <span className="grow" />
        <span className="muted">{totalsOf(shown)}</span>
      </div>
      {shown.length > 0 ? (
        <JobTable jobs={shown} />
      ) : (
        <Empty
          icon={SearchX}
          title="Nothing fits that filter"
          action={<Button onClick={() => setFilter('')}>Clear it</Button>}
        />
      )}
      <div className="row wrap small muted jobs-legend">
        <StripLegend />
      </div>
    </>
  );
}

function IncidentsTab(): ReactNode {
  return (
    <Loaded query={useQuery(api.jobs.incidents.queryOptions({ input: {} }))}>
      {(incidents) => {
        const [open, past] = [incidents.filter(({ to }) => !to), incidents.filter(({ to }) => to)];
        return (
          <>
            <Section title="Open">
              {open.length > 0 ? (
                <IncidentList incidents={open} most={25} />
              ) : (
                <div className="card row muted">
                  <CircleCheck aria-hidden className="good" />
                  No incident is open.
                </div>
              )}
            </Section>
            <Section title="Past" hint={past.length === 0 ? 'History shows none.' : undefined}>
              {past.length > 0 && <IncidentList incidents={past} most={25} />}
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}

export default function JobsScreen(): ReactNode {
  const query = useQuery(api.jobs.list.queryOptions());
  const open = useQuery(api.jobs.incidents.queryOptions({ input: { open: true } })).data ?? [];
  return (
    <Page title="Jobs" fill actions={<Actions />}>
      <Loaded query={query}>
        {(jobs) => (
          <PageTabs
            tabs={[
              {
                id: 'jobs',
                label: 'Jobs',
                count: jobs.length,
                fill: true,
                body: <JobsTab jobs={jobs} open={open} />,
              },
              {
                id: 'incidents',
                label: 'Incidents',
                count: open.length || undefined,
                body: <IncidentsTab />,
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
