import type { Episode } from '../../../shared/episode.ts';
import { excerpt } from '../command.ts';
import { phrases, plain } from '../wording/phrases.ts';
import { type Reaction, reactionIn } from '../wording/reaction.ts';
import type { Signal } from './signal.ts';

/** After this long, asking again is a new need. */
const SOON_MS = 10 * 60_000;
const TRY_AGAIN = phrases(
  '^(please |no,? )?(try (it |that )?again|retry|redo (it|that)|do it (again )?properly)',
  '^(versuch.{0,8} (noch ?mal|erneut)|intenta(lo)? (de nuevo|otra vez)|reessaie|tente de novo|riprova|попробуй (еще|ещё|снова))',
  '再试|重试|やり直',
);

const wordsOf = (text: string): string[] =>
  (plain(text.slice(0, 600)).match(/[\p{L}\p{N}]+/gu) ?? []).filter(
    (word) => !/^(please|again|now|just)$/.test(word),
  );

/** The very same words: a request that differs in one name or number is a new one, and "go on" is no request. */
function repeats(episode: Episode, next: Episode): boolean {
  const [before, after] = [wordsOf(episode.request), wordsOf(next.request)];
  return before.join('').length >= 12 && before.join(' ') === after.join(' ');
}

function reaction(next: Episode | undefined, kind: Reaction['kind']): ReturnType<Signal['find']> {
  const found = next && reactionIn(next.request);
  return found?.kind === kind ? { detail: `The person then said: “${excerpt(found.words)}”` } : null;
}

export const personSignals: Signal[] = [
  {
    code: 'correction',
    label: 'The person corrected it',
    weight: -4.4,
    find: ({ next }) => reaction(next, 'complaint'),
  },
  {
    code: 'repetition',
    label: 'The person asked again',
    weight: -2.2,
    find: ({ episode, next }) => {
      if (episode.retried) return { detail: 'The person had Hermes retry it.' };
      if (!next || Date.parse(next.at) - Date.parse(episode.at) - (episode.duration_ms ?? 0) > SOON_MS)
        return null;
      const again = repeats(episode, next) || TRY_AGAIN.test(plain(next.request.slice(0, 100)));
      return again ? { detail: `The person asked again: “${excerpt(next.request)}”` } : null;
    },
  },
  {
    code: 'undone',
    label: 'The person undid the turn',
    weight: -2.2,
    find: ({ episode }) =>
      episode.undone && !episode.retried ? { detail: 'The person undid this turn.' } : null,
  },
  {
    code: 'thanks',
    label: 'The person thanked or approved',
    weight: 1.4,
    confirms: true,
    find: ({ next, errors }) =>
      // People also thank an agent for telling them that it failed.
      errors.standing.length > 0 ? null : reaction(next, 'thanks'),
  },
];
