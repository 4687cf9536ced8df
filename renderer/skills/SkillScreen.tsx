import { useQuery } from '@tanstack/react-query';
import { BookOpen, Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { SkillPage } from '../../shared/contract/confidence.ts';
import { INCIDENT_TITLES } from '../../shared/job.ts';
import type { LibrarySkill } from '../../shared/library.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { AuditLog } from '../audit/AuditLog.tsx';
import { EpisodeList } from '../episodes/EpisodeList.tsx';
import { StartButton } from '../evaluation/StartButton.tsx';
import { TestsTab } from '../evaluation/TestsTab.tsx';
import { EditButton } from '../inbox/EditButton.tsx';
import { ProtectButton } from '../inbox/ProtectButton.tsx';
import { ActionButtons } from '../library/selection.tsx';
import { SOURCE_NAMES } from '../library/sources.ts';
import { useWindow, windowStartOf } from '../trends/window.tsx';
import { Badge, Button } from '../ui/controls.tsx';
import { Empty, Loaded, Notice, Page } from '../ui/layout.tsx';
import { VersionHistory } from '../versions/VersionHistory.tsx';
import { TierBadge } from './marks.tsx';
import { type PageTab, PageTabs } from '../ui/PageTabs.tsx';
import { ReliabilityCard } from './ReliabilityCard.tsx';
import { Suggestions } from './Suggestions.tsx';
import { TrackRecordView } from './TrackRecordView.tsx';
import { TroubleNotice } from './TroubleNotice.tsx';
import { VersionChange } from './VersionRecords.tsx';

function useInstalled(path: string | null | undefined): LibrarySkill | undefined {
  return useQuery(api.library.list.queryOptions()).data?.skills.find((skill) => skill.path === path);
}

function About({ page: { skill, waiting } }: { page: SkillPage }): ReactNode {
  const [first] = waiting;
  const installed = useInstalled(skill.path);
  return (
    <div className="row wrap about">
      <span className="grow">{skill.description || <span className="muted">No description.</span>}</span>
      {installed?.jobs.map(({ id, name }) => (
        <Link key={id} href={links.cronJob(id)}>
          Job: {name}
        </Link>
      ))}
      {first && (
        <Link href={links.proposal(first.id)}>
          <Inbox aria-hidden /> {plural(waiting.length, 'proposal')} waiting
        </Link>
      )}
      {installed && (
        <span className="row">
          <ActionButtons skills={[installed]} />
        </span>
      )}
    </div>
  );
}

/** An outage does not lower a skill's confidence, so its page says when the job that it serves is in trouble. */
function JobIncidents({ path }: { path: string | null }): ReactNode {
  const jobs = useInstalled(path)?.jobs ?? [];
  const open = useQuery(api.jobs.incidents.queryOptions({ input: { open: true } })).data ?? [];
  return open.flatMap(({ id, kind, open_jobs, cause }) => {
    const own = jobs.filter((job) => open_jobs.includes(job.id));
    const [first] = own;
    if (!first) return [];
    return (
      <Notice key={id} tone="bad">
        <strong>
          {own.length > 1 ? `${own.length} of its jobs have` : `Its job ${first.name} has`} an open incident.
        </strong>{' '}
        {INCIDENT_TITLES[kind]}: {cause.replace(/\.$/, '')}.{' '}
        <Link href={own.length > 1 ? links.incidents : links.cronJob(first.id)} className="evidence-link">
          See the incident
        </Link>
      </Notice>
    );
  });
}

function Warnings({ page: { skill, drift, versions } }: { page: SkillPage }): ReactNode {
  const [comparing, setComparing] = useState(false);
  const edited = versions.length > 1 ? versions.find((version) => version.current) : undefined;
  return (
    <>
      <TroubleNotice
        record={skill}
        drift={drift}
        scope={{ skill: skill.name }}
        action={edited && <Button onClick={() => setComparing(true)}>See the last edit</Button>}
      />
      {edited && comparing && (
        <VersionChange skill={skill.name} label={edited.label} onClose={() => setComparing(false)} />
      )}
      {skill.flags
        .filter(({ code }) => code !== 'never_used')
        .map(({ code, detail }) => (
          <Notice key={detail} tone={code === 'stale' ? 'neutral' : 'warn'}>
            {detail}
          </Notice>
        ))}
    </>
  );
}

function Record({ page }: { page: SkillPage }): ReactNode {
  const { skill, suggestions } = page;
  const window = useWindow();
  return (
    <>
      <div className="stack">
        <About page={page} />
        <JobIncidents path={skill.path} />
        <Warnings page={page} />
        {window.days && skill.use_count > 0 && (
          <Notice action={<Button onClick={() => useWindow.setState({}, true)}>Show all history</Button>}>
            Counts and charts of use cover the last {plural(window.days, 'day')}. Confidence, versions and
            failure modes rest on all history.
          </Notice>
        )}
      </div>
      {skill.use_count === 0 ? (
        <Empty icon={BookOpen} title="No episode has used this skill">
          Its record starts when Hermes first loads it. Try /{skill.name} in a chat, or sharpen its
          description so that the agent finds it.
        </Empty>
      ) : (
        <TrackRecordView
          of={{ kind: 'skill', name: skill.name }}
          record={{ ...skill, ...page.in_window }}
          since={windowStartOf(window)}
          detail={page}
          patchable={skill.path === null ? undefined : skill.name}
        >
          <Suggestions suggestions={suggestions} />
        </TrackRecordView>
      )}
    </>
  );
}

/** Two skills may share a name, so an installed one goes by its folder. */
const subjectOf = ({ skill }: SkillPage): string => `skill:${skill.path ?? skill.name}`;

function tabsOf(page: SkillPage): [PageTab, ...PageTab[]] {
  const { name, use_count } = page.skill;
  const kept = page.versions.some(({ version }) => version !== null);
  return [
    { id: 'record', label: 'Record', body: <Record page={page} /> },
    {
      id: 'episodes',
      label: 'Episodes',
      count: use_count,
      body: <EpisodeList filter={{ skill: name }} />,
    },
    ...(kept
      ? [
          {
            id: 'history',
            label: 'History',
            fill: true,
            body: <VersionHistory subject={subjectOf(page)} fill />,
          },
        ]
      : []),
    ...(page.skill.path === null
      ? []
      : [{ id: 'tests', label: 'Tests', body: <TestsTab skill={page.skill.path} /> }]),
    { id: 'audit', label: 'Audit', fill: true, body: <AuditLog subject={name} fill /> },
  ];
}

export default function SkillScreen({ name }: { name: string }): ReactNode {
  const query = useQuery(
    api.confidence.skill.queryOptions({
      input: { name, ...useWindow() },
      placeholderData: (last) => (last?.skill.name === name ? last : undefined),
    }),
  );
  const page = query.data;
  const source = useInstalled(page?.skill.path)?.source ?? (page?.skill.by_plugin ? 'plugin' : undefined);
  return (
    <Page
      title={name}
      parent={{ title: 'Skills', link: links.skills }}
      fill
      detail={
        page && (
          <>
            <TierBadge tier={page.skill.tier} />
            {source && source !== 'own' && <Badge>{SOURCE_NAMES[source].toLowerCase()}</Badge>}
            {page.skill.disabled && <Badge>disabled</Badge>}
            {page.skill.path === null && !source && (
              <Badge title="It is known only from history">not installed</Badge>
            )}
          </>
        )
      }
      actions={
        page && (
          <>
            {page.skill.path !== null && page.skill.failing && (
              <StartButton skill={name} task={{ kind: 'improve', skill: page.skill.path }} />
            )}
            <ReliabilityCard skill={name} />
            {page.skill.path !== null && <ProtectButton skill={page.skill.path} />}
            {page.skill.path !== null && <EditButton subject={subjectOf(page)} />}
          </>
        )
      }
    >
      <Loaded query={query}>{(loaded) => <PageTabs tabs={tabsOf(loaded)} />}</Loaded>
    </Page>
  );
}
