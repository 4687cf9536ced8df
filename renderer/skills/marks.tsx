import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Confidence, Tier } from '../../shared/confidence.ts';
import { type EpisodeLink, links } from '../../shared/links.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';
import type { Flag, TrackRecord, VersionRecord } from '../../shared/record.ts';
import { percent } from '../../shared/words.ts';
import { Badge, type Tone } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import './skills.css';

const TIERS: Record<Tier, { tone: Tone; title: string }> = {
  documentation: { tone: 'neutral', title: 'It has no good record yet' },
  verified: { tone: 'good', title: 'It has a good record, with a confirmed success' },
  executable: { tone: 'accent', title: 'It has a live reflex' },
};

export function TierBadge({ tier }: { tier: Tier }): ReactNode {
  return <Badge {...TIERS[tier]}>{tier}</Badge>;
}

export const FLAG_NAMES: Record<Flag['code'], string> = {
  never_used: 'never used',
  stale: 'stale',
  heavy: 'heavy',
  overclaimed: 'overclaims',
  duplicate_name: 'duplicate name',
  dead_links: 'dead links',
};

export function confidenceIn({
  confidence_score: score,
  confidence_low: low,
  confidence_high: high,
}: TrackRecord): Confidence | null {
  return score === null || low === null || high === null ? null : { score, low, high };
}

/** The score as a figure, and as a mark within its interval. */
export function ConfidenceBar({
  confidence,
  failing,
}: {
  confidence: Confidence | null;
  failing?: boolean;
}): ReactNode {
  if (!confidence) return <span className="muted">no judged use</span>;
  const { score, low, high } = confidence;
  const range = `likely ${percent(low)} to ${percent(high)}`;
  return (
    <span className={`confidence ${failing ? 'bad' : ''}`} title={range}>
      <span className="number">{percent(score)}</span>
      <span className="confidence-track" role="img" aria-label={range}>
        <span style={{ left: `${low * 100}%`, right: `${100 - high * 100}%` }} />
        <span style={{ left: `${score * 100}%` }} />
      </span>
    </span>
  );
}

/** The latest outcomes, oldest first. A failure differs in height as well as colour. */
export function RecentOutcomes({ outcomes }: { outcomes: OutcomeKind[] }): ReactNode {
  if (outcomes.length === 0) return null;
  const label = `Latest outcomes, oldest first: ${outcomes.join(', ')}`;
  return (
    <span className="recent" role="img" aria-label={label} title={label}>
      {outcomes.map((outcome, index) => (
        <span key={index} data-outcome={outcome} />
      ))}
    </span>
  );
}

/** A number that opens the episodes behind it. */
export function CountLink({ value, filter }: { value: number; filter: EpisodeLink }): ReactNode {
  if (value === 0) return <span className="muted">0</span>;
  return (
    <Link href={links.episodes(filter)} className={`count-link ${filter.outcome === 'failure' ? 'bad' : ''}`}>
      {count(value)}
    </Link>
  );
}

/** One version's successes or failures, as a number that opens them. */
export function OutcomeCount(props: {
  record: VersionRecord;
  outcome: 'success' | 'failure';
  scope: EpisodeLink;
}): ReactNode {
  const { record, outcome, scope } = props;
  const until = record.last_used_at && new Date(Date.parse(record.last_used_at) + 1).toISOString();
  const whileUsed = { since: record.first_used_at ?? undefined, until: until ?? undefined };
  return <CountLink value={record[`${outcome}_count`]} filter={{ ...scope, ...whileUsed, outcome }} />;
}
