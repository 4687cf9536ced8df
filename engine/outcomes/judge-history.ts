import { changedEpisodes, forgottenEpisodes } from '../episodes/episodes.ts';
import { type Follower, follow } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { runsComparedWith } from './earlier-runs.ts';
import { OutcomeWriter } from './writer.ts';
import { idsAround, previousTurnId } from './neighbours.ts';
import { reweighing, takeInVerdicts } from './retuning.ts';

const BATCH = 500;

/** A new turn also revises the outcome of the turn before it. */
const changed: Follower = {
  cursor: 'outcomes:episodes',
  table: 'episode_rows',
  batch: BATCH,
  take(desk, revisions) {
    const episodes = new Map(changedEpisodes(desk, revisions).map((episode) => [episode.id, episode]));
    OutcomeWriter.write(desk, (ledger) => {
      for (const episode of episodes.values()) {
        ledger.judge(episode, episodes);
        const previous = previousTurnId(desk, episode);
        if (previous && !episodes.has(previous)) ledger.judgeById(previous, episodes);
      }
      for (const id of runsComparedWith(desk, [...episodes.values()])) ledger.judgeById(id);
    });
  },
};

/** A forgotten turn's words must also leave the evidence of the turn before it. */
const forgotten: Follower = {
  cursor: 'outcomes:forgotten',
  table: 'forgotten_episodes',
  batch: BATCH,
  take(desk, revisions) {
    const episodes = forgottenEpisodes(desk, revisions);
    OutcomeWriter.write(desk, (ledger) => {
      for (const { id } of episodes) ledger.remove(id);
      for (const session of new Set(episodes.map((each) => each.session_id))) {
        for (const id of idsAround(desk, session)) ledger.judgeById(id);
      }
    });
  },
};

/** Brings outcomes up to date with the episodes and the verdicts. */
export function judgeHistory(desk: Desk, pass: Pass): PassResult {
  takeInVerdicts(desk);
  return follow(desk, pass, [forgotten, changed, reweighing]);
}
