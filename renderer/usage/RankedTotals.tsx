import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type EpisodeLink, links } from '../../shared/links.ts';
import type { Group, MeasureId, Trend } from '../../shared/trend.ts';
import { percent } from '../../shared/words.ts';
import { MEASURES, shownIn, type TrendMeasure } from '../trends/measures.ts';
import { filterOf } from '../trends/series.ts';
import { type Column, Table } from '../ui/Table.tsx';
import './usage.css';

interface Props {
  trend: Trend;
  measure: TrendMeasure;
  scope: EpisodeLink;
}

const ALWAYS: MeasureId[] = ['episodes', 'api_calls', 'tokens', 'cost'];

/** Every group of the chart above, those in "Other" too, in the order of its measure. */
export function RankedTotals({ trend: { by, groups, total }, measure, scope }: Props): ReactNode {
  if (by === 'none' || !total || groups.length === 0) return null;
  const linkOf = (key: string): string => {
    if (by === 'job') return links.cronJob(key);
    return by === 'skill' ? links.skill(key) : links.episodes({ ...scope, ...filterOf(by, key) });
  };
  const whole = measure.sum ? measure.of(total) : null;
  const share = (group: Group): number => (measure.of(group.total) ?? 0) / (whole ?? 1);
  const columns: Column<Group>[] = [
    {
      title: by.replace(/^./, (letter) => letter.toUpperCase()),
      cell: ({ key, label }) =>
        key === null ? <span className="muted">{label}</span> : <Link href={linkOf(key)}>{label}</Link>,
    },
    ...MEASURES.filter((one) => one === measure || ALWAYS.includes(one.id)).map(
      (one): Column<Group> => ({
        title: one.label,
        width: 104,
        align: 'right',
        cell: (group) => shownIn(one, group.total),
      }),
    ),
  ];
  if (whole)
    columns.splice(1, 0, {
      title: `Share of ${measure.label.toLowerCase()}`,
      width: 160,
      cell: (group) => (
        <span className="share">
          <span className="share-bar" aria-hidden>
            <span style={{ width: percent(share(group)) }} />
          </span>
          <span className="number">{percent(share(group))}</span>
        </span>
      ),
    });
  return <Table label={`Totals by ${by}`} rows={groups} columns={columns} rowKey={({ key }) => key ?? ''} />;
}
