import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Tier } from '../../shared/confidence.ts';
import { type EpisodeLink, links } from '../../shared/links.ts';
import type { SkillRow, TrackRecord } from '../../shared/record.ts';
import { Badge } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import type { Column } from '../ui/Table.tsx';
import { ConfidenceBar, CountLink, confidenceIn, FLAG_NAMES, RecentOutcomes, TierBadge } from './marks.tsx';

export interface ColumnOptions {
  since: string | undefined;
  /** There is room for the lesser columns. */
  wide: boolean;
}

function Name({
  row,
  link,
  title,
  children,
}: {
  row: TrackRecord;
  link: string;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="row record-name">
      <Link href={link} className="truncate" title={title}>
        {row.name}
      </Link>
      {row.failing && (
        <Badge tone="bad" title={`It ${row.failing}`}>
          failing
        </Badge>
      )}
      {children}
    </span>
  );
}

function figureColumns<Row extends TrackRecord>(
  scope: (row: Row) => EpisodeLink,
  uses: string,
  { since, wide }: ColumnOptions,
): Column<Row>[] {
  const counted = (
    title: string,
    width: number,
    of: (row: Row) => number,
    outcome?: string,
  ): Column<Row> => ({
    title,
    width,
    align: 'right',
    sortBy: of,
    cell: (row) => <CountLink value={of(row)} filter={{ ...scope(row), outcome, since }} />,
  });
  const latest: Column<Row> = {
    title: 'Latest',
    width: 76,
    cell: (row) => <RecentOutcomes outcomes={row.recent} />,
  };
  const lesser: Column<Row>[] = [
    counted('Unknown', 86, (row) => row.unknown_count, 'unknown'),
    {
      title: 'Calls/use',
      width: 86,
      align: 'right',
      sortBy: (row) => row.avg_api_calls,
      cell: (row) => count(row.avg_api_calls),
    },
    {
      title: 'Tokens/use',
      width: 98,
      align: 'right',
      sortBy: (row) => row.avg_tokens,
      cell: (row) => (row.avg_tokens === null ? '–' : `≈${count(Math.round(row.avg_tokens))}`),
    },
  ];
  return [
    {
      title: 'Confidence',
      width: 122,
      sortBy: (row) => row.confidence_score,
      cell: (row) => <ConfidenceBar confidence={confidenceIn(row)} failing={row.failing !== null} />,
    },
    ...(wide ? [latest] : []),
    counted(uses, 60, (row) => row.use_count),
    counted('Successes', 92, (row) => row.success_count, 'success'),
    counted('Failures', 78, (row) => row.failure_count, 'failure'),
    ...(wide ? lesser : []),
    {
      title: 'Last used',
      width: 112,
      align: 'right',
      sortBy: (row) => row.last_used_at,
      cell: (row) => <When at={row.last_used_at} />,
    },
  ];
}

export function skillColumns(layout: ColumnOptions): Column<SkillRow>[] {
  return [
    {
      title: 'Skill',
      sortBy: (skill) => skill.name,
      cell: (skill) => (
        <Name
          row={skill}
          link={links.skill(skill.name)}
          title={[skill.description, skill.path].filter(Boolean).join('\n')}
        >
          {skill.path === null && <Badge title="It is known only from history">not installed</Badge>}
          {skill.needs_confirmation && (
            <Badge title="Mark one of its episodes as a success, and it is verified">unconfirmed</Badge>
          )}
          {skill.disabled && <Badge>disabled</Badge>}
          {skill.flags.map(({ code, detail }) => (
            <Badge
              key={code}
              tone={code === 'heavy' || code === 'overclaimed' ? 'warn' : 'neutral'}
              title={detail}
            >
              {FLAG_NAMES[code]}
            </Badge>
          ))}
        </Name>
      ),
    },
    {
      title: 'Tier',
      width: 114,
      sortBy: (skill) => Tier.options.indexOf(skill.tier),
      cell: (skill) => <TierBadge tier={skill.tier} />,
    },
    ...figureColumns<SkillRow>((skill) => ({ skill: skill.name }), 'Uses', layout),
  ];
}
