import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Tier } from '../../shared/confidence.ts';
import { links } from '../../shared/links.ts';
import { SOURCE_NAMES } from '../library/sources.ts';
import { SelectBox } from '../library/selection.tsx';
import { Badge } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import type { Column } from '../ui/Table.tsx';
import { flagsShown, type ListedSkill } from './listed.ts';
import { ConfidenceBar, CountLink, confidenceIn, FLAG_NAMES, RecentOutcomes, TierBadge } from './marks.tsx';

function Name({ skill, withSource }: { skill: ListedSkill; withSource?: boolean }): ReactNode {
  const { name, description, path, failing, flags, installed, source } = skill;
  const hasNamesake = flags.some(({ code }) => code === 'duplicate_name');
  return (
    <span className="row record-name">
      <Link
        href={links.skill(name)}
        className="truncate"
        title={[name, description, path].filter(Boolean).join('\n')}
      >
        {name}
      </Link>
      {failing && (
        <Badge tone="bad" title={`It ${failing}`}>
          failing
        </Badge>
      )}
      <span className="row record-notes">
        {hasNamesake && <span className="mono muted small truncate">{path}</span>}
        {path === null && !skill.by_plugin && (
          <Badge title="It is known only from history">not installed</Badge>
        )}
        {skill.disabled && <Badge>disabled</Badge>}
        {flagsShown(skill).map(({ code, detail }) => (
          <Badge key={detail} tone={code === 'stale' ? 'neutral' : 'warn'} title={detail}>
            {FLAG_NAMES[code]}
          </Badge>
        ))}
        {withSource && source && source !== 'own' && <Badge>{SOURCE_NAMES[source].toLowerCase()}</Badge>}
        {skill.needs_confirmation && (
          <Badge title="Mark one of its episodes as a success, and it is verified">unconfirmed</Badge>
        )}
        {installed?.single_file && (
          <Badge title="Hermes loads it by name, and does not list it">single file</Badge>
        )}
      </span>
    </span>
  );
}

const SELECT: Column<ListedSkill> = {
  title: 'Select',
  hiddenTitle: true,
  width: 42,
  cell: ({ installed }) => installed && <SelectBox skill={installed} />,
};
const NAME: Column<ListedSkill> = {
  title: 'Skill',
  sortBy: ({ name }) => name,
  cell: (skill) => <Name skill={skill} />,
};
const SOURCE: Column<ListedSkill> = {
  title: 'Source',
  width: 76,
  sortBy: ({ source }) => source,
  cell: ({ source }) =>
    source && <span className={source === 'own' ? '' : 'muted'}>{SOURCE_NAMES[source]}</span>,
};

export const UNUSED_COLUMNS: Column<ListedSkill>[] = [
  SELECT,
  { ...NAME, width: '32%' },
  SOURCE,
  {
    title: 'Description',
    cell: ({ description }) => (
      <span className="muted" title={description}>
        {description}
      </span>
    ),
  },
  {
    title: 'Tokens/prompt',
    width: 128,
    align: 'right',
    sortBy: ({ installed }) => installed?.prompt_tokens ?? null,
    cell: ({ installed }) =>
      installed?.prompt_tokens ? (
        `≈${count(installed.prompt_tokens)}`
      ) : (
        <span className="muted">not listed</span>
      ),
  },
];

/** `wide` leaves room for the lesser columns. */
export function skillColumns(since: string | undefined, wide: boolean): Column<ListedSkill>[] {
  const counted = (
    title: string,
    width: number,
    of: (row: ListedSkill) => number,
    outcome?: string,
  ): Column<ListedSkill> => ({
    title,
    width,
    align: 'right',
    sortBy: of,
    cell: (row) => <CountLink value={of(row)} filter={{ skill: row.name, outcome, since }} />,
  });
  const ifWide = (...columns: Column<ListedSkill>[]): Column<ListedSkill>[] => (wide ? columns : []);
  return [
    SELECT,
    { ...NAME, cell: (skill) => <Name skill={skill} withSource /> },
    {
      title: 'Tier',
      width: 114,
      sortBy: ({ tier }) => Tier.options.indexOf(tier),
      cell: ({ tier }) => <TierBadge tier={tier} />,
    },
    {
      title: 'Confidence',
      width: 122,
      sortBy: (row) => row.confidence_score,
      cell: (row) => <ConfidenceBar confidence={confidenceIn(row)} failing={row.failing !== null} />,
    },
    ...ifWide({ title: 'Latest', width: 76, cell: (row) => <RecentOutcomes outcomes={row.recent} /> }),
    counted('Uses', 56, (row) => row.use_count),
    counted('Successes', 88, (row) => row.success_count, 'success'),
    counted('Failures', 74, (row) => row.failure_count, 'failure'),
    ...ifWide(
      counted('Unknown', 80, (row) => row.unknown_count, 'unknown'),
      {
        title: 'Calls/use',
        width: 80,
        align: 'right',
        sortBy: (row) => row.avg_api_calls,
        cell: (row) => count(row.avg_api_calls),
      },
      {
        title: 'Tokens/use',
        width: 92,
        align: 'right',
        sortBy: (row) => row.avg_tokens,
        cell: (row) => (row.avg_tokens === null ? '–' : `≈${count(Math.round(row.avg_tokens))}`),
      },
    ),
    {
      title: 'Last used',
      width: 104,
      align: 'right',
      sortBy: (row) => row.last_loaded_at,
      cell: (row) => <When at={row.last_loaded_at} />,
    },
  ];
}
