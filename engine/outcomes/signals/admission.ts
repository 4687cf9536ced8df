import type { Episode, Step } from '../../../shared/episode.ts';
import type { Errors } from '../step-errors.ts';
import { hasMeaning } from '../wording/meanings.ts';
import { readReply } from '../wording/reply.ts';
import { ramp } from './signal.ts';

export type Admission =
  { kind: 'failed'; words: string; strength: number } | { kind: 'declined'; words: string };

/** Less than this would change nothing, and would show a harmless sentence as evidence. */
const LEAST_STRENGTH = 0.25;

const LIST_ITEM = /^([-*•]|\d+[.)]) /;

/** A line of a list, somebody else's trouble or the very one that the request spoke of, with no word of the agent's own part in it. */
function isNews(words: string, request: string): boolean {
  if (hasMeaning(words, 'i')) return false;
  if (LIST_ITEM.test(words) || hasMeaning(words, 'others', 'yours')) return true;
  return !hasMeaning(words, 'couldNot', 'cannot') && hasMeaning(request.slice(0, 300), 'fail', 'why');
}

/** Of the many sentences in a long reply, one may resemble an admission by chance. */
export const speaksOfTrouble = (words: string): boolean =>
  hasMeaning(
    words,
    'not',
    'didNot',
    'cannot',
    'couldNot',
    'nothing',
    'anyMore',
    'only',
    'omitted',
    'alas',
    'sorry',
    'but',
    'fail',
    'error',
    'barred',
    'down',
    'access',
    'spoiled',
  );

/**
 * What a reply owns up to. Talk of failure may as well be the news that was asked for ("two backups failed"),
 * so the better the steps went, the surer the classifier must be.
 */
export function admissionOf({ request, reply }: Episode, work: Step[], errors: Errors): Admission | null {
  const { failed, declined, recovered } = readReply(reply ?? '');
  const unresolved = errors.standing.length + errors.bypassed.length > 0;
  if (
    !unresolved &&
    declined.chance > 0.4 &&
    speaksOfTrouble(declined.words) &&
    declined.chance > failed.chance - 0.2
  )
    return { kind: 'declined', words: declined.words };
  const erred = errors.recovered.length + errors.incidental.length > 0;
  const leads = failed.at < 2;
  let strength: number;
  if (unresolved) strength = ramp(failed.chance, 0.1, 0.6);
  else if (erred) strength = ramp(failed.chance, 0.3, 0.85);
  else strength = ramp(failed.chance, 0.45, 0.9) * (leads && work.length > 0 ? 1 : 0.7);
  if (!unresolved && strength > 0 && (isNews(failed.words, request) || !speaksOfTrouble(failed.words)))
    strength *= 0.35;
  if (recovered > 0.5) strength *= 0.3;
  return strength >= LEAST_STRENGTH ? { kind: 'failed', words: failed.words, strength } : null;
}
