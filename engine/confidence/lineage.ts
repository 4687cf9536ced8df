import type { VersionRecord } from '../../shared/record.ts';
import { afterUse, confidenceFrom, inheritedFrom, NO_USES, type Tally } from './posterior.ts';
import { countsOf, type RecordedUse, timeOf } from './use.ts';

/** A version in the skill's history, which begins when the desk first saw the home. */
export interface KeptVersion {
  version: number;
  at: number;
  snapshot: string;
  /** Equal for versions that work alike, and so share a record. */
  bytes: string;
  /** Every hash under which transcripts hold its SKILL.md. */
  text_hashes: string[];
}

export interface Edition {
  kept: KeptVersion | null;
  /** Equal for equal bytes, so that restored bytes regain their record. */
  bytes: string;
  text_hash: string | null;
  label: string;
  since: number;
  uses: RecordedUse[];
}

export interface PlacedUse {
  use: RecordedUse;
  edition: Edition;
  /** The edition's evidence once this use is counted. */
  tally: Tally;
}

export interface Lineage {
  /** Oldest first: those recovered from transcripts, and those kept. */
  editions: Edition[];
  placed: PlacedUse[];
  current: Edition | null;
  tallies: Map<string, Tally>;
}

/** The desk dates a version by when it noticed it, so a use may come before the version that it used. */
function keptFor(at: number, hash: string | null, kept: KeptVersion[]): KeptVersion | undefined {
  const fitting = hash === null ? kept : kept.filter((version) => version.text_hashes.includes(hash));
  return fitting.findLast((version) => version.at <= at) ?? fitting[0];
}

/** A use that shows no text (a preload, a repeat view) used what its session saw last, else what was in force. */
function textsSeen(uses: readonly RecordedUse[], kept: KeptVersion[]): (string | null)[] {
  if (uses.every((use) => use.text_hash)) return uses.map((use) => use.text_hash);
  const inSession = new Map<string, string>();
  let last = { hash: uses.find((use) => use.text_hash)?.text_hash ?? null, at: 0 };
  return uses.map(({ text_hash, session_id, at }) => {
    if (text_hash) {
      inSession.set(session_id, text_hash);
      last = { hash: text_hash, at };
      return text_hash;
    }
    const changedSince = kept.some((version) => version.at > last.at && version.at <= at);
    return inSession.get(session_id) ?? (changedSince ? null : last.hash);
  });
}

function editionsOf(uses: readonly RecordedUse[], kept: KeptVersion[]): [Edition[], Edition[]] {
  const editions = new Map<KeptVersion | string | null, Edition>();
  for (const version of kept) {
    const { bytes, at: since, text_hashes } = version;
    const label = `v${version.version}`;
    editions.set(version, {
      kept: version,
      bytes,
      text_hash: text_hashes[0] ?? null,
      label,
      since,
      uses: [],
    });
  }
  const texts = textsSeen(uses, kept);
  const ofUse = uses.map((use, index) => {
    const text_hash = texts[index] ?? null;
    const alike = keptFor(use.at, text_hash, kept);
    // Text that was brought back later shares that version's record, yet was a version of its own at the time.
    const broughtBack = alike && alike.at > use.at && alike !== kept.find(({ at }) => at > use.at);
    const key = alike && !broughtBack ? alike : text_hash;
    const edition = editions.get(key) ?? {
      kept: null,
      bytes: alike?.bytes ?? `text:${text_hash}`,
      text_hash,
      label: `${kept.length > 0 ? 'recovered' : 'version'} ${editions.size - kept.length + 1}`,
      since: use.at,
      uses: [],
    };
    editions.set(key, edition);
    edition.uses.push(use);
    edition.since = Math.min(edition.since, use.at);
    return edition;
  });
  return [[...editions.values()], ofUse];
}

/** Dates each edition by the agent's edit, where one lies between its first use and the use before. */
function dateByEdits(placed: PlacedUse[], edits: readonly number[]): void {
  placed.forEach(({ use, edition }, index) => {
    const before = placed[index - 1]?.use.at;
    if (before === undefined || edition.uses[0] !== use) return;
    const edit = edits.findLast((at) => at >= before && at < use.at);
    edition.since = Math.min(edition.since, edit ?? edition.since);
  });
}

/**
 * Works out which version each use had, and each version's evidence.
 * `uses`, `kept` and `edits` (times of the agent's edits) are oldest first.
 */
export function lineageOf(
  uses: readonly RecordedUse[],
  kept: KeptVersion[],
  edits: readonly number[] = [],
): Lineage {
  const [editions, ofUse] = editionsOf(uses, kept);
  const tallies = new Map<string, Tally>();
  let latest = NO_USES;
  const placed = uses.map((use, index): PlacedUse => {
    const edition = ofUse[index] as Edition;
    latest = afterUse(tallies.get(edition.bytes) ?? inheritedFrom(latest), use);
    tallies.set(edition.bytes, latest);
    return { use, edition, tally: latest };
  });
  dateByEdits(placed, edits);
  const current = editions[kept.length - 1] ?? ofUse.at(-1) ?? null;
  if (current && !tallies.has(current.bytes)) tallies.set(current.bytes, inheritedFrom(latest));
  return { editions: editions.toSorted((a, b) => a.since - b.since), placed, current, tallies };
}

export function currentTally({ current, tallies }: Lineage): Tally {
  return (current && tallies.get(current.bytes)) ?? NO_USES;
}

/** Uses of the bytes that are in force now, under whichever version number. */
export function currentUses({ current, placed }: Lineage): RecordedUse[] {
  return placed.filter(({ edition }) => edition.bytes === current?.bytes).map(({ use }) => use);
}

export function versionRecordsOf({ editions, current, tallies }: Lineage): VersionRecord[] {
  return editions.map((edition) => {
    const [first, last] = [edition.uses[0], edition.uses.at(-1)];
    return {
      ...countsOf(edition.uses),
      version: edition.kept?.version ?? null,
      label: edition.label,
      text_hash: edition.text_hash,
      since: timeOf(edition.since),
      first_used_at: first ? timeOf(first.at) : null,
      last_used_at: last ? timeOf(last.at) : null,
      current: edition === current,
      confidence: confidenceFrom(tallies.get(edition.bytes) ?? NO_USES),
    };
  });
}
