import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { startOfMinute } from 'date-fns/startOfMinute';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'wouter';
import { boundsOf, type DateRange } from '../../shared/date-range.ts';
import { type EpisodeLink, links } from '../../shared/links.ts';
import type { RecordKey } from '../../shared/record.ts';
import { MeasureId, type Totals, type Trend, TrendGroup } from '../../shared/trend.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { useNow } from '../ui/clock.ts';
import { Empty, Loaded, Section } from '../ui/layout.tsx';
import { useLinkChoice } from '../ui/tab.ts';
import { caveatOf, EPISODES, MEASURES, type TrendMeasure, shownIn } from './measures.ts';
import { drawnSeries } from './series.ts';
import './trends.css';

const TrendChart = lazy(() => import('./TrendChart.tsx'));

const UTC_OFFSET = -new Date().getTimezoneOffset();

export function episodesOf(of: RecordKey | undefined): EpisodeLink {
  if (!of) return {};
  return of.kind === 'skill' ? { skill: of.name } : { cron_job: of.name };
}

interface PlotProps {
  trend: Trend;
  measure: TrendMeasure;
  totals: Totals;
  scope: EpisodeLink;
}

function Plot({ trend, measure, totals, scope }: PlotProps): ReactNode {
  if (measure.of(totals) === null) return <div className="chart empty muted">{measure.missing}</div>;
  if (trend.series.length === 0)
    return <div className="chart empty muted">No episode in this window used a skill.</div>;
  const series = drawnSeries(trend, measure);
  return (
    <>
      <Suspense fallback={<div className="chart" />}>
        <TrendChart
          trend={trend}
          series={series}
          measure={measure}
          onPeriod={(period) =>
            navigate(links.episodes({ ...scope, since: period.since, until: period.until }))
          }
        />
      </Suspense>
      <div className="legend small">
        {series.map(({ label, colour, total, filter }) => (
          <span key={colour} className="row">
            <span className="swatch" style={{ background: colour }} />
            <span className="truncate">{label}</span>
            {filter ? (
              <Link href={links.episodes({ ...scope, ...filter })} className="number">
                {total}
              </Link>
            ) : (
              <span className="number">{total}</span>
            )}
          </span>
        ))}
        <span className="muted">
          {trend.by === 'skill' && 'An episode with two skills counts for both. '}
          {caveatOf(measure, totals)}
        </span>
      </div>
    </>
  );
}

interface Props {
  /** Without it, the whole home. */
  of?: RecordKey;
  range: DateRange;
  /** The control that chooses the range, where the page has none of its own. */
  rangeChoice?: ReactNode;
  /** What shows until the operator chooses. */
  first?: { by: TrendGroup; measure: MeasureId };
  /** Shown under the chart. */
  children?: (shown: { trend: Trend; measure: TrendMeasure; scope: EpisodeLink }) => ReactNode;
}

/** Success, errors, calls, tokens, cost and duration over time: of the whole home, or of one skill or cron job. */
export function Trends({ of, range, rangeChoice, first, children }: Props): ReactNode {
  const groups = TrendGroup.options.filter(
    (group) => !of || (group !== 'skill' && (of.kind === 'skill' || group === 'none' || group === 'model')),
  );
  const [by, setBy] = useLinkChoice('by', groups, first?.by ?? 'none');
  const [measureId, setMeasure] = useLinkChoice('measure', MeasureId.options, first?.measure ?? 'episodes');
  const measure = MEASURES.find(({ id }) => id === measureId) ?? EPISODES;
  const since = useNow(() => boundsOf(range, startOfMinute(new Date())).since);
  const scope = {
    ...(of ? episodesOf(of) : { subagents: 'shown' }),
    since: since || undefined,
    until: range.until,
  };
  const input = { ...range, by, of, measure: measureId, utc_offset: UTC_OFFSET };
  const query = useQuery(api.confidence.trend.queryOptions({ input, placeholderData: keepPreviousData }));
  const period = query.data?.period_days ?? 1;
  const step = period === 1 ? 'By day' : period === 7 ? 'By week' : `By ${period / 7} weeks`;
  return (
    <Section
      title="Over time"
      hint={of ? step : `${step}, with the work of subagents`}
      actions={
        <>
          <select
            aria-label="Split by"
            value={by}
            onChange={({ target }) => setBy(target.value as TrendGroup)}
          >
            {groups.map((group) => (
              <option key={group} value={group}>
                {group === 'none' ? 'All together' : `By ${group}`}
              </option>
            ))}
          </select>
          {rangeChoice}
        </>
      }
    >
      <div className="card trends">
        <Loaded query={query}>
          {({ total, ...trend }) =>
            total ? (
              <>
                <div className="measures" role="group" aria-label="Measure">
                  {MEASURES.map((one) => (
                    <button
                      key={one.id}
                      type="button"
                      aria-pressed={one === measure}
                      onClick={() => setMeasure(one.id)}
                    >
                      <span className="muted small">{one.label}</span>
                      <strong className="number">{shownIn(one, total)}</strong>
                    </button>
                  ))}
                </div>
                <Plot trend={{ ...trend, total }} measure={measure} totals={total} scope={scope} />
              </>
            ) : (
              <Empty title="No episodes on these dates">
                Choose others, or use Hermes: each turn shows here as it finishes.
              </Empty>
            )
          }
        </Loaded>
      </div>
      {query.data && children?.({ trend: query.data, measure, scope })}
    </Section>
  );
}
