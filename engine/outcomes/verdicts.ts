import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { ChangedOutcome } from '../../shared/contract/outcomes.ts';
import type { Episode } from '../../shared/episode.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';
import { Refusal } from '../../shared/reason.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { weigh } from './judge.ts';
import { examineStored } from './writer.ts';
import { takeInVerdicts } from './retuning.ts';
import { changedByWeights } from './verdict-effects.ts';
import { currentWeights } from './weights.ts';

interface NewVerdict {
  episode_id: string;
  /** Null withdraws it. */
  outcome: OutcomeKind | null;
  by: 'operator' | 'model';
  reason?: string;
}

export function requireEpisode(desk: Desk, id: string): Episode {
  const episode = getEpisode(desk, id);
  if (episode) return episode;
  throw new Refusal(
    'no_such_episode',
    `There is no episode "${id}" in this home. It may have been forgotten.`,
  );
}

/**
 * A verdict can confirm the success that opens a gate, so even a model's is given only at the operator's request.
 * Returns what the retuned weights change in other episodes, which indexing then writes.
 */
export function recordVerdict(
  desk: Desk,
  actor: Actor,
  { episode_id, outcome, by, reason = '' }: NewVerdict,
): ChangedOutcome[] {
  requireOperator(actor, 'give a verdict');
  const episode = requireEpisode(desk, episode_id);
  const { strengths, status } = examineStored(desk, episode);
  const findings = { strengths, status };
  const weights = currentWeights(desk);
  const said = weigh(findings, weights).outcome;
  const skills = episode.skills.map(({ name }) => name);
  const why = maskSecrets(reason.trim());
  desk.store.transaction('desk', () => {
    desk.store
      .sql(
        `INSERT OR REPLACE INTO verdicts (episode_id, judged_by, outcome, reason, at, signals_said, findings, skills)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      )
      .run(
        episode_id,
        by,
        outcome,
        why,
        desk.now().toISOString(),
        said,
        JSON.stringify(findings),
        JSON.stringify(skills),
      );
    const what = outcome
      ? `The ${by} judged it: ${outcome} (the signals said ${said})`
      : `The ${by}'s verdict was withdrawn`;
    audit(desk, actor, {
      action: outcome ? 'verdict' : 'withdraw_verdict',
      subject: `episode:${episode_id}`,
      // A model's reason may quote the transcript, which could then never be forgotten.
      reason: by === 'operator' && why ? `${what}. ${why}` : what,
      detail: { episode: episode_id, outcome, by, skill: skills[0] },
    });
  });
  takeInVerdicts(desk);
  return changedByWeights(desk, episode_id, weights, currentWeights(desk));
}
