import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { BookOpen, Download, SearchX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { create } from 'zustand';
import { type Library, SkillSource } from '../../shared/library.ts';
import { links } from '../../shared/links.ts';
import type { SkillRow } from '../../shared/record.ts';
import { contains } from '../../shared/search.ts';
import { api } from '../api.ts';
import { DuplicateGroups } from '../library/DuplicateGroups.tsx';
import { PromptCost } from '../library/PromptCost.tsx';
import { SelectionBar } from '../library/selection.tsx';
import { SOURCE_NAMES } from '../library/sources.ts';
import { WarningList } from '../library/WarningList.tsx';
import { navigate } from '../shell/location.ts';
import { windowStartOf, useWindow, WindowChoice } from '../trends/window.tsx';
import { Button, Segmented } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { Empty, Loaded, Page } from '../ui/layout.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Table } from '../ui/Table.tsx';
import { skillColumns, UNUSED_COLUMNS } from './columns.tsx';
import { type ListedSkill, listedSkills } from './listed.ts';
import { FLAG_NAMES } from './marks.tsx';
import { useTab } from '../ui/tab.ts';
import { useIsWide } from '../ui/wide.ts';

function wordsOf({ name, failing, description, tier, flags, path, disabled }: SkillRow): string {
  const flagged = flags.map((flag) => FLAG_NAMES[flag.code]);
  return [name, failing && 'failing', disabled && 'disabled', description, tier, path, ...flagged].join(' ');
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

const VIEWS = ['skills', 'flagged', 'unused', 'duplicates', 'warnings'] as const;
type ListView = Exclude<(typeof VIEWS)[number], 'duplicates' | 'warnings'>;

const NOTHING: Record<ListView, ReactNode> = {
  skills: (
    <Empty icon={BookOpen} title="This home has no skills">
      Ask Hermes to save one, or put its folder under skills/. It shows here at once.
    </Empty>
  ),
  flagged: (
    <Empty icon={BookOpen} title="No skill is flagged">
      None that you use is failing, stale, heavy in tokens, or claims more than its record shows.
    </Empty>
  ),
  unused: (
    <Empty icon={BookOpen} title="No skill is unused">
      Each one has been used, is disabled, or is needed by a job.
    </Empty>
  ),
};

const NO_FILTER = { text: '', source: '' };
/** Outside the screen, so that a look at one skill does not reset it. */
const useFilter = create(() => NO_FILTER);

function Filters({ rows }: { rows: ListedSkill[] }): ReactNode {
  const { text, source } = useFilter();
  const sources = SkillSource.options.filter(
    (one) => one === source || rows.some((row) => row.source === one),
  );
  return (
    <>
      <SearchBox
        label="Filter"
        placeholder="Filter"
        size={14}
        value={text}
        onChange={(next) => useFilter.setState({ text: next })}
      />
      {(sources.length > 1 || source) && (
        <select
          aria-label="Source"
          value={source}
          onChange={({ target }) => useFilter.setState({ source: target.value })}
        >
          <option value="">Any source</option>
          {sources.map((one) => (
            <option key={one} value={one}>
              {SOURCE_NAMES[one]} ({rows.filter((row) => row.source === one).length})
            </option>
          ))}
        </select>
      )}
    </>
  );
}

function SkillList({
  view,
  rows,
  library,
}: {
  view: ListView;
  rows: ListedSkill[];
  library: Library;
}): ReactNode {
  const [window, { text, source }] = [useWindow(), useFilter()];
  const wide = useIsWide();
  const fitting = rows.filter((row) => (!source || row.source === source) && contains(wordsOf(row), text));
  if (rows.length === 0) return NOTHING[view];
  return (
    <>
      <SelectionBar listed={fitting.flatMap(({ installed }) => installed ?? [])}>
        <PromptCost library={library} />
      </SelectionBar>
      {fitting.length === 0 ? (
        <Empty
          icon={SearchX}
          title="Nothing fits that filter"
          action={<Button onClick={() => useFilter.setState(NO_FILTER)}>Clear it</Button>}
        />
      ) : (
        <Table
          key={view}
          fill
          label={view === 'unused' ? 'Unused skills' : 'Skills'}
          noun="skill"
          rows={fitting}
          columns={view === 'unused' ? UNUSED_COLUMNS : skillColumns(windowStartOf(window), wide)}
          rowKey={(skill) => skill.path ?? skill.name}
          onRow={(skill) => navigate(links.skill(skill.name))}
        />
      )}
    </>
  );
}

function Views({ records, library }: { records: SkillRow[]; library: Library }): ReactNode {
  const [view, setView] = useTab(VIEWS);
  // Asked for only once the list is on screen, since it compares every pair.
  const duplicates = useQuery(api.library.duplicates.queryOptions());
  const lists = useMemo(() => {
    const skills = listedSkills(records, library);
    return {
      skills,
      flagged: skills.filter(
        (skill) => skill.failing || (skill.last_loaded_at && !skill.disabled && skill.flags.length > 0),
      ),
      unused: skills.filter(({ installed }) => installed?.unused),
    };
  }, [records, library]);
  const find = (text: string): void => {
    useFilter.setState({ ...NO_FILTER, text });
    setView('skills');
  };
  return (
    <>
      <div className="toolbar">
        <Segmented
          label="Show"
          value={view}
          onChange={setView}
          options={[
            { id: 'skills', label: 'Skills', count: lists.skills.length },
            { id: 'flagged', label: 'Flagged', count: lists.flagged.length },
            { id: 'unused', label: 'Unused', count: lists.unused.length },
            { id: 'duplicates', label: 'Near-duplicates', count: duplicates.data?.length },
            { id: 'warnings', label: 'Warnings', count: library.warnings.length },
          ]}
        />
        <span className="grow" />
        {view !== 'duplicates' && view !== 'warnings' && <Filters rows={lists[view]} />}
      </div>
      {view === 'duplicates' ? (
        <Loaded query={duplicates}>
          {(groups) => <DuplicateGroups groups={groups} skills={library.skills} />}
        </Loaded>
      ) : view === 'warnings' ? (
        <WarningList warnings={library.warnings} onFind={find} />
      ) : (
        <SkillList view={view} rows={lists[view]} library={library} />
      )}
    </>
  );
}

export default function SkillsScreen(): ReactNode {
  const records = useQuery(
    api.confidence.records.queryOptions({ input: useWindow(), placeholderData: keepPreviousData }),
  );
  const library = useQuery(api.library.list.queryOptions());
  const [view] = useTab(VIEWS);
  return (
    <Page
      title="Skills"
      fill
      actions={
        <>
          {(view === 'skills' || view === 'flagged') && <WindowChoice />}
          <Export />
        </>
      }
    >
      <Loaded query={records}>
        {({ skills }) => (
          <Loaded query={library}>{(loaded) => <Views records={skills} library={loaded} />}</Loaded>
        )}
      </Loaded>
    </Page>
  );
}
