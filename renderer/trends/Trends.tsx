import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { Link } from 'wouter';
import { type EpisodeLink, links } from '../../shared/links.ts';
import type { RecordKey } from '../../shared/record.ts';
import type { Totals, Trend, TrendGroup } from '../../shared/trend.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Empty, Loaded, Section } from '../ui/layout.tsx';
import { caveatOf, EPISODES, MEASURES, type TrendMeasure, shownIn } from './measures.ts';
import { drawnSeries } from './series.ts';
import './trends.css';
import { windowStartOf, useWindow, WindowChoice } from './window.tsx';

const TrendChart = lazy(() => import('./TrendChart.tsx'));

const UTC_OFFSET = -new Date().getTimezoneOffset();
const GROUPS: TrendGroup[] = ['none', 'skill', 'model', 'platform', 'person'];

export function episodesOf(of: RecordKey | undefined): EpisodeLink {
  if (!of) return {};
  return of.kind === 'skill' ? { skill: of.name } : { cron_job: of.name };
}

interface PlotProps {
  trend: Trend;
  by: TrendGroup;
  measure: TrendMeasure;
  totals: Totals;
  scope: EpisodeLink;
}

function Plot({ trend, by, measure, totals, scope }: PlotProps): ReactNode {
  if (measure.of(totals) === null) return <div className="chart empty muted">{measure.missing}</div>;
  if (trend.series.length === 0)
    return <div className="chart empty muted">No episode in this window used a skill.</div>;
  const series = drawnSeries(trend, by, measure);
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
          <span key={label} className="row">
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
          {trend.more > 0 && `The ${series.length} busiest of ${series.length + trend.more}. `}
          {caveatOf(measure, totals)}
        </span>
      </div>
    </>
  );
}

function useTrend(by: TrendGroup, of: RecordKey | undefined) {
  const input = { ...useWindow(), by, of, utc_offset: UTC_OFFSET };
  return useQuery(api.confidence.trend.queryOptions({ input, placeholderData: keepPreviousData }));
}

/** Success, errors, calls, tokens, cost and duration over time: of the whole home, or of one skill or cron job. */
export function Trends({ of }: { of?: RecordKey }): ReactNode {
  const [by, setBy] = useState<TrendGroup>('none');
  const [measure, setMeasure] = useState(EPISODES);
  const scope = { ...(of ? episodesOf(of) : { subagents: 'shown' }), since: windowStartOf(useWindow()) };
  const [overall, grouped] = [useTrend('none', of), useTrend(by, of)];
  const period = overall.data?.period_days ?? 1;
  return (
    <Section
      title="Over time"
      hint={period === 1 ? 'By day' : period === 7 ? 'By week' : `By ${period / 7} weeks`}
      actions={
        <>
          <select
            aria-label="Split by"
            value={by}
            onChange={(event) => setBy(event.target.value as TrendGroup)}
          >
            {GROUPS.filter((group) => !(of && group === 'skill')).map((group) => (
              <option key={group} value={group}>
                {group === 'none' ? 'All together' : `By ${group}`}
              </option>
            ))}
          </select>
          <WindowChoice />
        </>
      }
    >
      <div className="card trends">
        <Loaded query={overall}>
          {({ series: [all] }) =>
            all ? (
              <>
                <div className="measures" role="group" aria-label="Measure">
                  {MEASURES.map((one) => (
                    <button
                      key={one.id}
                      type="button"
                      aria-pressed={one === measure}
                      onClick={() => setMeasure(one)}
                    >
                      <span className="muted small">{one.label}</span>
                      <strong className="number">{shownIn(one, all.total)}</strong>
                    </button>
                  ))}
                </div>
                <Loaded query={grouped}>
                  {(trend) => (
                    <Plot trend={trend} by={by} measure={measure} totals={all.total} scope={scope} />
                  )}
                </Loaded>
              </>
            ) : (
              <Empty title="No episodes in this window">
                Choose a longer one, or use Hermes: each turn shows here as it finishes.
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Section>
  );
}
