import { lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'wouter';
import { type EpisodeLink, links } from '../../shared/links.ts';
import type { RecordDetail, RecordKey, TrackRecord } from '../../shared/record.ts';
import { percent, plural } from '../../shared/words.ts';
import { episodesOf, Trends } from '../trends/Trends.tsx';
import { useWindow, WindowChoice } from '../trends/window.tsx';
import { count, When } from '../ui/format.tsx';
import { Empty, Section, Stat } from '../ui/layout.tsx';
import { FailureModes } from './FailureModes.tsx';
import { VersionRecords } from './VersionRecords.tsx';

const ConfidenceChart = lazy(() => import('../trends/ConfidenceChart.tsx'));

/** A job with an open incident shows no score from its better days. */
const isWithheld = (record: TrackRecord): boolean =>
  record.confidence_score === null && record.failing !== null;

function Figures({
  record,
  scope,
  since,
}: Pick<Props, 'record' | 'since'> & { scope: EpisodeLink }): ReactNode {
  const link = (outcome?: string): string => links.episodes({ ...scope, outcome, since });
  const { confidence_score: score, confidence_low: low, confidence_high: high, avg_tokens: tokens } = record;
  return (
    <div className="stats">
      <Stat
        label="Confidence"
        value={<span className={record.failing ? 'bad' : ''}>{percent(score)}</span>}
        note={
          isWithheld(record)
            ? 'not while it is failing'
            : score === null
              ? 'no judged use'
              : `likely ${percent(low)} to ${percent(high)}`
        }
        link={links.episodes(scope)}
      />
      <Stat
        label="Successes"
        value={count(record.success_count)}
        note={`${count(record.confirmed_count)} confirmed`}
        link={link('success')}
      />
      <Stat
        label="Failures"
        value={count(record.failure_count)}
        note={
          record.last_failure_at && (
            <>
              last <When at={record.last_failure_at} />
            </>
          )
        }
        link={link('failure')}
      />
      <Stat label="Unknown" value={count(record.unknown_count)} note="not counted" link={link('unknown')} />
      <Stat
        label="Model calls each"
        value={count(record.avg_api_calls)}
        note={tokens !== null && `≈${count(Math.round(tokens))} tokens`}
        link={link()}
      />
    </div>
  );
}

function ConfidenceOverTime({ detail, scope }: { detail: RecordDetail; scope: EpisodeLink }): ReactNode {
  const { curve, gate, versions } = detail;
  return (
    <Section
      title="Confidence"
      hint={gate.open ? gate.detail : `A good record ${gate.detail.replace('Needs', 'needs')}`}
      actions={
        gate.needs_confirmation &&
        gate.successes_needed === 0 && (
          <Link href={links.episodes({ ...scope, outcome: 'clean' })}>Confirm one</Link>
        )
      }
    >
      <div className="card">
        {curve.length === 0 ? (
          <Empty title="No use could be judged yet">
            Open an episode and mark it as a success or a failure.
          </Empty>
        ) : (
          <>
            <Suspense fallback={<div className="chart" />}>
              <ConfidenceChart curve={curve} versions={versions} gate={gate} />
            </Suspense>
            <div className="legend small muted">
              <span className="row">
                <span className="swatch" style={{ background: 'var(--chart-good)' }} />
                Success
              </span>
              <span className="row">
                <span className="swatch" style={{ background: 'var(--chart-bad)' }} />
                Failure
              </span>
              <span>The band is the 80% interval; its lower edge must reach the dotted line.</span>
            </div>
          </>
        )}
      </div>
    </Section>
  );
}

interface Ranked {
  name: string;
  count: number;
}

function Ranking({
  title,
  items,
  unit,
  empty,
  linkTo,
}: {
  title: string;
  items: Ranked[];
  unit: string;
  empty: string;
  linkTo?: (name: string) => string;
}): ReactNode {
  const most = items[0]?.count ?? 1;
  return (
    <Section title={title}>
      <div className="card grow stack">
        {items.length === 0 && <span className="muted">{empty}</span>}
        {items.map(({ name, count: times }) => (
          <div key={name} className="ranked">
            {linkTo ? (
              <Link href={linkTo(name)} className="truncate">
                {name}
              </Link>
            ) : (
              <code className="truncate">{name}</code>
            )}
            <span className="ranked-bar" style={{ width: `${(times / most) * 100}%` }} />
            <span className="muted number">{plural(times, unit)}</span>
          </div>
        ))}
      </div>
    </Section>
  );
}

interface Props {
  of: RecordKey;
  record: TrackRecord;
  /** Where the counts in `record` start, if not with history. */
  since?: string;
  detail: RecordDetail;
  /** The installed skill that a recovery can be proposed for. */
  patchable?: string;
  /** Shown after the failure modes. */
  children?: ReactNode;
}

/** The body that a skill's page and a cron job's page share. */
export function TrackRecordView({ of, record, since, detail, patchable, children }: Props): ReactNode {
  const scope = episodesOf(of);
  const window = useWindow();
  return (
    <>
      <Figures record={record} scope={scope} since={since} />
      {!isWithheld(record) && (
        <>
          <ConfidenceOverTime detail={detail} scope={scope} />
          <VersionRecords versions={detail.versions} scope={scope} installed={patchable !== undefined} />
        </>
      )}
      <FailureModes modes={detail.modes} skill={patchable} />
      {children}
      <Trends of={of} range={window} rangeChoice={<WindowChoice />} />
      <div className="pair">
        <Ranking title="Common tools" items={record.common_tools} unit="call" empty="No tool was called." />
        <Ranking
          title={of.kind === 'skill' ? 'Skills used with it' : 'Skills that it used'}
          items={detail.used_with}
          unit="session"
          empty="None."
          linkTo={links.skill}
        />
      </div>
    </>
  );
}
