import type { Episode } from '../../shared/episode.ts';
import type { FailureMode, RecordDetail, RecordKey, Recovery, WaitingProposal } from '../../shared/record.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { recoveryIn, wentOtherwise } from '../outcomes/failure.ts';
import type { Desk } from '../store/desk.ts';
import { gateFrom, gateSettings } from './gates.ts';
import { confidenceFrom } from './posterior.ts';
import { mentions } from './known-failure.ts';
import { skillsUsedWith } from './uses.ts';
import { storedRecord } from './summaries.ts';
import { versionRecords } from './records.ts';

/** A proposal in the inbox, with the text of its files on each side. */
export interface WaitingChange extends WaitingProposal {
  before: string;
  after: string;
}

function failureBefore(
  desk: Desk,
  { session_id, position }: Episode,
  mode: FailureMode,
): Episode | undefined {
  const id = desk.store
    .sql<string>(
      `SELECT id FROM episodes WHERE session_id = ? AND position < ?
       AND id IN (SELECT value FROM json_each(?)) ORDER BY position DESC`,
    )
    .pluck()
    .get(session_id, position, JSON.stringify(mode.episodes));
  return id === undefined ? undefined : getEpisode(desk, id);
}

/** What got past a failure mode. Trying the same again, until it works, is no fix. */
export function recoveryOf(desk: Desk, mode: FailureMode): Recovery | null {
  const episode = mode.recovery_episode === null ? undefined : getEpisode(desk, mode.recovery_episode);
  if (!episode) return null;
  const recovery = recoveryIn(episode, mode.recovered_count > 0);
  if (recovery.correction === null)
    return recovery.steps.some((step) => step !== recovery.failed) ? recovery : null;
  const failed = failureBefore(desk, episode, mode);
  return failed && wentOtherwise(episode, failed) ? recovery : null;
}

export function recordDetail(desk: Desk, key: RecordKey, waiting: WaitingChange[]): RecordDetail {
  const { summary, detail } = storedRecord(desk, key);
  const modes = detail.modes.map((mode) => {
    const recovery = recoveryOf(desk, mode);
    const proposals = waiting.map(({ id, summary: says, before, after }) => ({
      id,
      summary: says,
      related: mentions(before, after, mode, recovery),
    }));
    return { ...mode, recovery, proposals: proposals.sort((a, b) => Number(b.related) - Number(a.related)) };
  });
  const unused = key.kind === 'skill' && detail.versions.length === 0;
  return {
    gate: gateFrom(summary.tally, summary.confirmed, gateSettings.read(desk).verified),
    curve: detail.curve.flatMap(({ tally, ...point }) => {
      const confidence = confidenceFrom(tally);
      return confidence ? { ...point, ...confidence } : [];
    }),
    versions: unused ? versionRecords(desk, key.name) : detail.versions,
    modes,
    drift: summary.drift,
    used_with: skillsUsedWith(desk, key),
  };
}
