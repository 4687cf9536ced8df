import type { Confidence } from '../../shared/confidence.ts';
import type { Episode } from '../../shared/episode.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';
import type {
  ConfidencePoint,
  Drift,
  FailureMode,
  UseFigures,
  RecordKey,
  VersionRecord,
} from '../../shared/record.ts';
import { driftOf } from './drift.ts';
import { failingOf, worseSinceEdit } from './failing.ts';
import { figuresOf } from './figures.ts';
import { currentTally, currentUses, type Lineage, versionRecordsOf } from './lineage.ts';
import { failureModesOf } from './modes.ts';
import { confidenceFrom, type Tally } from './posterior.ts';
import { routineOf, type ShellRoutine, shellRoutineOf } from './routine.ts';
import { median } from './statistics.ts';
import { isJudged, type RecordedUse, timeOf } from './use.ts';

/** What a row in a table needs, kept for every record so that a report reads no uses. */
export interface Summary {
  figures: UseFigures;
  tally: Tally;
  confidence: Confidence | null;
  /** The current version has a confirmed success. */
  confirmed: boolean;
  recent: OutcomeKind[];
  failing: string | null;
  /** The text that worked before the edit since which it fails. */
  good_text: string | null;
  /** The mode that a patch should deal with. */
  recurring: FailureMode | null;
  drift: Drift | null;
  routine: ShellRoutine | null;
  usual_gap_ms: number;
}

/** What only a record's own page needs. */
export interface Detail {
  /** Percentiles are slow to work out, so they wait until the page is opened. */
  curve: (Omit<ConfidencePoint, keyof Confidence> & { tally: Tally })[];
  versions: VersionRecord[];
  modes: FailureMode[];
}

const RECENT_USES = 10;
const RECURRENCES = 3;

function recurringMode(modes: FailureMode[], current: RecordedUse[], failing: boolean): FailureMode | null {
  const lately = new Set(current.slice(-RECENT_USES).map((use) => use.episode_id));
  const times = (ids: string[]): number => ids.filter((id) => lately.has(id)).length;
  if (failing) return modes.find((mode) => times(mode.episodes) > 0) ?? null;
  const weight = (mode: FailureMode): number => times([...mode.episodes, ...mode.recovered_episodes]);
  const [worst] = modes.toSorted((a, b) => weight(b) - weight(a));
  if (!worst || weight(worst) < RECURRENCES) return null;
  return current.slice(-5).some((use) => use.failure) ? worst : null;
}

function textBeforeEdit({ placed }: Lineage): string | null {
  const judged = placed.filter(({ use }) => isJudged(use));
  if (!worseSinceEdit(judged)) return null;
  const edition = judged.at(-1)?.edition;
  const before = judged[judged.findIndex((one) => one.edition === edition) - 1]?.edition.text_hash ?? null;
  return before === edition?.text_hash ? null : before;
}

/** `successes` are the episodes of the latest successful uses, oldest first. */
export function summarise(
  kind: RecordKey['kind'],
  lineage: Lineage,
  successes: Episode[],
): { summary: Summary; detail: Detail } {
  const uses = lineage.placed.map(({ use }) => use);
  const recent = uses.slice(-RECENT_USES);
  const current = currentUses(lineage);
  const untroubled = new Set(
    current
      .slice(-RECENT_USES * 2)
      .filter((use) => !use.failure)
      .map((use) => use.episode_id),
  );
  const tally = currentTally(lineage);
  const failing = failingOf(lineage, kind === 'cron' ? 'run' : 'use');
  const modes = failureModesOf(lineage);
  const routines = new Map(successes.map((episode) => [episode.id, routineOf(episode)]));
  const summary: Summary = {
    figures: figuresOf(uses),
    tally,
    confidence: confidenceFrom(tally),
    confirmed: current.some((use) => use.confirmed),
    recent: recent.map((use) => use.outcome),
    failing,
    good_text: failing ? textBeforeEdit(lineage) : null,
    recurring: recurringMode(modes, current, failing !== null),
    drift: driftOf(lineage.placed, routines, failing !== null),
    routine: shellRoutineOf(successes.filter((episode) => untroubled.has(episode.id))),
    usual_gap_ms: median(recent.slice(1).map((use, index) => use.at - (recent[index]?.at ?? 0))),
  };
  return { summary, detail: { curve: curveOf(lineage), versions: versionRecordsOf(lineage), modes } };
}

const LATEST_POINTS = 60;
const EARLIER_POINTS = 90;

/** The evidence after each judged use; of a long record, the latest uses and an even sample of the rest. */
function curveOf({ placed }: Lineage): Detail['curve'] {
  const judged = placed.filter(({ use }) => isJudged(use));
  const earlier = judged.length - LATEST_POINTS;
  const stride = Math.ceil(earlier / EARLIER_POINTS);
  return judged
    .filter((_, index) => index >= earlier || index % stride === 0)
    .map(({ use: { at, episode_id, outcome }, edition, tally }) => ({
      tally,
      at: timeOf(at),
      episode_id,
      outcome,
      version: edition.label,
    }));
}
