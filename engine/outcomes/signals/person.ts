import type { Episode, Step } from '../../../shared/episode.ts';
import { excerpt, stepLabel } from '../command.ts';
import { phrases, plain } from '../wording/phrases.ts';
import { isBareStatement, type Reaction, reactionIn } from '../wording/reaction.ts';
import type { Signal } from './signal.ts';

/** After this long, asking again is a new need. */
const SOON_MS = 10 * 60_000;
/** Said twice running, these are two steps forward. */
const GO_ON =
  /^(y|yes|no|ok(ay)?|sure|next|more|again|continue|go (on|ahead)|proceed|weiter|ja|si|oui|да|继续|好)\W*$/;
const TRY_AGAIN = phrases(
  '^(please |no,? )?(try (it |that )?again|retry|redo (it|that)|do it (again )?properly)',
  '^(versuch.{0,8} (noch ?mal|erneut)|intenta(lo)? (de nuevo|otra vez)|reessaie|tente de novo|riprova|попробуй (еще|ещё|снова))',
  '再试|重试|やり直',
);

const wordsOf = (text: string): string[] =>
  (plain(text.slice(0, 600)).match(/[\p{L}\p{N}]+/gu) ?? []).filter(
    (word) => !/^(please|again|now|just)$/.test(word),
  );

/** The very same words: a request that differs in one name or number is a new one. */
function repeats(episode: Episode, next: Episode): boolean {
  const [before, after] = [wordsOf(episode.request), wordsOf(next.request)];
  return before.join('').length >= 12 && before.join(' ') === after.join(' ');
}

function isSoon(episode: Episode, next: Episode): boolean {
  return Date.parse(next.at) - Date.parse(episode.at) - (episode.duration_ms ?? 0) <= SOON_MS;
}

/** Whether `later` edits the file that `earlier` wrote, or runs its command again with something added. */
function redoes(earlier: Step, later: Step): boolean {
  const [before, after] = [earlier.args.command, later.args.command];
  if (typeof before === 'string' && typeof after === 'string') return after.startsWith(`${before} -`);
  const writes = ({ tool }: Step): boolean => tool === 'write_file' || tool === 'patch';
  return writes(earlier) && writes(later) && earlier.args.path === later.args.path;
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
    code: 'reworked',
    label: 'The person objected, and the work was redone',
    weight: -3.2,
    find: ({ episode, work, next }) => {
      if (!next || !isSoon(episode, next) || /[?？]\s*$/.test(episode.reply?.slice(-20) ?? '')) return null;
      const redone = next.steps.slice(0, 6).find((later) => work.some((earlier) => redoes(earlier, later)));
      if (!redone || !isBareStatement(next.request) || reactionIn(next.request)) return null;
      return {
        detail: `Told “${excerpt(next.request, 100)}”, the agent redid the work with ${stepLabel(redone)}.`,
      };
    },
  },
  {
    code: 'repetition',
    label: 'The person asked again',
    weight: -2.2,
    find: ({ episode, next }) => {
      if (GO_ON.test(plain(episode.request.slice(0, 40)))) return null;
      if (episode.retried) return { detail: 'The person had Hermes retry it.' };
      if (!next || !isSoon(episode, next)) return null;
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
