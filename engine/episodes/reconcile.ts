import { isDeepStrictEqual } from 'node:util';
import type { Episode, Step } from '../../shared/episode.ts';
import { MASK } from '../text/secrets.ts';
import type { EpisodeDraft } from './drafts.ts';
import { identityOf, type Known, matchDrafts, newEpisodeId } from './identity.ts';

/** Whether a result that was kept in part can now be kept whole. Compaction leaves a result no fields. */
const completes = ({ result }: Step, kept: Step): boolean =>
  kept.result?.exact === false && result?.exact === true && result.fields !== null;

/** A row written again has a new time, and compaction may have emptied its results: the first reading is better. */
function merged(kept: Episode, draft: EpisodeDraft): EpisodeDraft {
  const whole = kept.steps.every((step, i) => step.call_id === draft.steps[i]?.call_id);
  const sameRow = kept.message_id === draft.message_id && kept.at === draft.at;
  const grown = kept.ending === 'running' || draft.steps.length > kept.steps.length;
  // An earlier release took Hermes's own end to a failed turn for the model's reply.
  const losesReply = draft.reply === null && kept.reply !== null && !draft.notices.includes('turn_failed');
  if (whole && (sameRow || grown) && !losesReply) {
    const steps = draft.steps.map((step, i) => {
      const before = kept.steps[i];
      return before?.result && !(sameRow && completes(step, before)) ? before : step;
    });
    return { ...draft, at: kept.at, steps };
  }
  const { message_id, undone, tokens, cost_usd, usage_exact } = draft;
  return {
    ...kept,
    message_id,
    undone,
    tokens,
    cost_usd,
    usage_exact,
    retried: kept.retried || draft.retried,
  };
}

/** A forgotten episode is known by its request as it was masked then. Where more is masked now, its first call must do. */
function matchRemasked(drafts: EpisodeDraft[], known: Known[], matches: (Known | undefined)[]): void {
  const free = known.filter((entry) => !entry.episode && !matches.includes(entry));
  for (const [i, draft] of drafts.entries()) {
    if (matches[i] || !draft.request.includes(MASK)) continue;
    const at = free.findIndex(({ first_call }) => first_call === identityOf(draft).first_call);
    if (at >= 0) [matches[i]] = free.splice(at, 1);
  }
}

/**
 * Compares a session's drafts with what the desk knew of it, and returns the episodes that are new or changed.
 * An episode whose rows are gone stays. If they were the session's last, and compaction did not take them,
 * the person took the turn back: that is how the gateway's `/retry` and `/undo` look.
 */
export function reconcile(
  drafts: EpisodeDraft[],
  known: Known[],
  compacted: boolean,
): { changed: Episode[]; forgotten: Set<EpisodeDraft> } {
  const matches =
    known.length > 0
      ? matchDrafts(
          drafts.map((draft) => ({ ...draft, ...identityOf(draft) })),
          known,
        )
      : [];
  matchRemasked(drafts, known, matches);
  const taken = new Set(known.map((entry) => entry.id));
  let position = (known.at(-1)?.position ?? -1) + 1;
  const changed: Episode[] = [];
  const forgotten = new Set<EpisodeDraft>();
  for (const [i, draft] of drafts.entries()) {
    const match = matches[i];
    if (!match) changed.push({ id: newEpisodeId(identityOf(draft), taken), position: position++, ...draft });
    else if (!match.episode) forgotten.add(draft);
    else {
      const episode = { ...merged(match.episode, draft), id: match.id, position: match.position };
      if (!isDeepStrictEqual(episode, match.episode)) changed.push(episode);
    }
  }
  const matched = new Set(matches);
  const lastPresent = known.findLastIndex((entry) => matched.has(entry));
  const resent = new Set(drafts.filter((_, i) => !matches[i]).map((draft) => draft.request));
  for (const { episode } of drafts.length > 0 ? known.slice(lastPresent + 1) : []) {
    if (!episode || (compacted && lastPresent < 0)) continue;
    const retried = episode.retried || resent.has(episode.request);
    if (!episode.undone || retried !== episode.retried) changed.push({ ...episode, undone: true, retried });
  }
  return { changed, forgotten };
}
