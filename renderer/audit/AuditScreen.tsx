import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearch } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Subject } from '../../shared/version.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Loaded, Page } from '../ui/layout.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import './audit.css';
import { LogTab } from './LogTab.tsx';
import { SubjectsTab } from './SubjectsTab.tsx';

const LISTS = [
  {
    id: 'versions',
    label: 'Versions',
    holds: () => true,
    empty: {
      title: 'Nothing has a version yet',
      text: 'Each skill, job and memory file gets one as soon as it is in the home.',
    },
  },
  {
    id: 'memory',
    label: 'Memory',
    holds: (subject: Subject) => subject.kind === 'memory',
    empty: {
      title: 'This home has no memory files',
      text: 'SOUL.md, MEMORY.md and USER.md appear here once Hermes writes them.',
    },
  },
  {
    id: 'deleted',
    label: 'Deleted',
    holds: (subject: Subject) => !subject.present,
    empty: {
      title: 'Nothing is deleted',
      text: 'Whatever is deleted or archived, by anyone, can be restored from here.',
    },
  },
];

export default function AuditScreen(): ReactNode {
  const query = new URLSearchParams(useSearch());
  const list = LISTS.find(({ id }) => id === query.get('tab'));
  const subjects = useQuery(api.versions.subjects.queryOptions());
  const options = LISTS.map(({ id, label, holds }) => ({
    id,
    label,
    count: subjects.data?.filter(holds).length,
  }));
  return (
    <Page title="Audit" fill>
      <Tabs
        label="Audit"
        value={list?.id ?? 'log'}
        options={[{ id: 'log', label: 'Log' }, ...options]}
        onChange={(tab) => navigate(`${links.audit}?tab=${tab}`)}
        page="fill"
      >
        {list ? (
          <Loaded query={subjects}>
            {(all) => (
              <SubjectsTab
                key={list.id}
                subjects={all.filter(list.holds)}
                selected={all.find(({ id }) => id === query.get('id'))}
                linkTo={(id) => links.history(id, list.id)}
                empty={list.empty}
              />
            )}
          </Loaded>
        ) : (
          <LogTab subject={query.get('subject') ?? undefined} />
        )}
      </Tabs>
    </Page>
  );
}
