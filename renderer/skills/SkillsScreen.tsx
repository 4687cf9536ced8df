import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { BookOpen, Download, SearchX } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { links } from '../../shared/links.ts';
import type { SkillRow } from '../../shared/record.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { windowStartOf, useWindow, WindowChoice } from '../trends/window.tsx';
import { Button, Segmented } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { Empty, Loaded, Page } from '../ui/layout.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Table } from '../ui/Table.tsx';
import { skillColumns } from './columns.tsx';
import { FLAG_NAMES } from './marks.tsx';
import { useTab } from '../ui/tab.ts';

const WIDE = matchMedia('(min-width: 1300px)');

function watchWidth(onChange: () => void): () => void {
  WIDE.addEventListener('change', onChange);
  return () => WIDE.removeEventListener('change', onChange);
}

function wordsOf({ name, failing, description, tier, flags }: SkillRow): string {
  const flagged = flags.map((flag) => FLAG_NAMES[flag.code]);
  return [name, failing && 'failing', description, tier, ...flagged].join(' ').toLowerCase();
}

function Export(): ReactNode {
  const { days } = useWindow();
  const save = useMutation(
    api.confidence.exportRecords.mutationOptions({
      // Without a byte-order mark, Excel misreads UTF-8.
      onSuccess: ({ file_name, text }, { format }) =>
        download(file_name, format === 'csv' ? `\ufeff${text}` : text),
    }),
  );
  return (['csv', 'json'] as const).map((format) => (
    <Button
      key={format}
      icon={Download}
      aria-label={`Export ${format.toUpperCase()}`}
      onClick={() => save.mutate({ format, of: 'skills', days })}
    >
      {format.toUpperCase()}
    </Button>
  ));
}

const VIEWS = ['skills', 'flagged'] as const;

const NOTHING: Record<(typeof VIEWS)[number], ReactNode> = {
  skills: (
    <Empty icon={BookOpen} title="This home has no skills">
      Ask Hermes to save one, or put its folder under skills/. It shows here at once.
    </Empty>
  ),
  flagged: (
    <Empty icon={BookOpen} title="No skill is flagged">
      None is failing, unused, stale, heavy in tokens, or claims more than its record shows.
    </Empty>
  ),
};

/** Outside the screen, so that a look at one skill does not reset it. */
const useFilter = create(() => '');
const setFilter = (text: string): void => useFilter.setState(text, true);

export default function SkillsScreen(): ReactNode {
  const window = useWindow();
  const records = useQuery(
    api.confidence.records.queryOptions({ input: window, placeholderData: keepPreviousData }),
  );
  const [view, setView] = useTab(VIEWS);
  const filter = useFilter();
  const layout = { since: windowStartOf(window), wide: useSyncExternalStore(watchWidth, () => WIDE.matches) };
  const fits = (row: SkillRow): boolean => wordsOf(row).includes(filter.trim().toLowerCase());

  return (
    <Page title="Skills" fill actions={<Export />}>
      <Loaded query={records}>
        {({ skills }) => {
          const flagged = skills.filter((skill) => skill.failing || skill.flags.length > 0);
          const listed = view === 'flagged' ? flagged : skills;
          return (
            <>
              <div className="toolbar">
                <Segmented
                  label="Show"
                  value={view}
                  onChange={setView}
                  options={[
                    { id: 'skills', label: 'Skills', count: skills.length },
                    { id: 'flagged', label: 'Flagged', count: flagged.length },
                  ]}
                />
                <SearchBox
                  label="Filter"
                  placeholder="Filter by name, tier or flag"
                  size={24}
                  value={filter}
                  onChange={setFilter}
                />
                <span className="grow" />
                <WindowChoice />
              </div>
              {listed.length === 0 ? (
                NOTHING[view]
              ) : !listed.some(fits) ? (
                <Empty
                  icon={SearchX}
                  title="Nothing fits that filter"
                  action={<Button onClick={() => setFilter('')}>Clear it</Button>}
                />
              ) : (
                <Table
                  fill
                  label="Skills"
                  noun="skill"
                  rows={listed.filter(fits)}
                  columns={skillColumns(layout)}
                  rowKey={(skill) => skill.path ?? skill.name}
                  onRow={(skill) => navigate(links.skill(skill.name))}
                />
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
