import type { FailureMode, RecordDetail, RecordKey, Recovery, WaitingProposal } from '../../shared/record.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { recoveryIn } from '../outcomes/failure.ts';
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

export function recoveryOf(desk: Desk, mode: FailureMode): Recovery | null {
  const episode = mode.recovery_episode === null ? undefined : getEpisode(desk, mode.recovery_episode);
  return episode ? recoveryIn(episode, mode.recovered_count > 0) : null;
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
