import type { Episode, Step } from '../../../shared/episode.ts';
import { isShellCall, writesFile } from '../../../shared/hermes/tools.ts';
import { invocationsOf } from '../../steps/invocations.ts';
import { excerpt, stepLabel } from '../command.ts';
import { roleOf } from '../../steps/role.ts';
import { saysRedone } from '../wording/admission.ts';
import { isNews, type Objection, objectionIn } from '../wording/objection.ts';
import { phrases, plain } from '../wording/phrases.ts';
import { isBareStatement, type Reaction, reactionIn } from '../wording/reaction.ts';
import type { SignalContext, SignalMatch, Signal } from './signal.ts';

/** After this long, asking again is a new need. */
const SOON_MS = 10 * 60_000;
/** Said twice running, these are two steps forward. */
const GO_ON =
  /^(y|yes|no|ok(ay)?|sure|next|more|again|continue|go (on|ahead)|proceed|weiter|ja|si|oui|да|继续|好)\W*$/;
/** "No, Thursday": a bare no with a few words that are no sentence. */
const SAYS_NO = /^(no|nope|nein|non|nao|nee|нет|不是|いや)[,，、] ?[^\s,]+( [^\s,]+)?$/;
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

/** Whether `later` edits the file that `earlier` wrote, or runs its command again with an option added. */
function redoes(earlier: Step, later: Step): boolean {
  const [before, after] = [earlier.args.command, later.args.command];
  if (typeof before === 'string' && typeof after === 'string') {
    const words = new Set(after.split(/\s+/));
    const kept = before.split(/\s+/).every((word) => words.has(word));
    return kept && after.split(' -').length > before.split(' -').length;
  }
  return writesFile(earlier) && writesFile(later) && earlier.args.path === later.args.path;
}

/** Whether `later` does the same kind of work as `earlier`, with whatever arguments. */
function resembles(earlier: Step, later: Step): boolean {
  if (earlier.tool !== later.tool || roleOf(later) !== 'acts') return false;
  return !isShellCall(later) || invocationsOf(earlier)[0]?.program === invocationsOf(later)[0]?.program;
}

/** What answers the agent's own question is no objection, unless that was only "anything else?". */
function askedBack({ reply }: Episode): boolean {
  const end = reply?.slice(-80) ?? '';
  return /[?？]\s*$/.test(end) && !/\b(anything|something) else\b/i.test(end);
}

/** An objection in no set phrase counts only right after finished work; later, it is news of something else. */
function objectionTo({ episode, work, next }: SignalContext): Objection | null {
  if (!next || work.length === 0 || !isSoon(episode, next) || askedBack(episode)) return null;
  const topic = (): string =>
    [episode.request.slice(0, 600), episode.reply?.slice(0, 600), ...work.slice(-6).map(stepLabel)].join(' ');
  const found = objectionIn(next.request, topic);
  return found && (found.aimed || !isNews(episode.request)) ? found : null;
}

const told = ({ words }: { words: string }): SignalMatch => ({
  detail: `The person then said: “${excerpt(words)}”`,
});

function reaction(next: Episode | undefined, kind: Reaction['kind']): ReturnType<Signal['find']> {
  const found = next && reactionIn(next.request);
  return found?.kind === kind ? told(found) : null;
}

export const personSignals: Signal[] = [
  {
    code: 'correction',
    label: 'The person corrected it',
    weight: -4.4,
    find: (context) => {
      const found = objectionTo(context);
      return found?.aimed ? told(found) : reaction(context.next, 'complaint');
    },
  },
  {
    code: 'doubted',
    label: 'The person doubted it, or said that something is wrong',
    weight: -2,
    find: (context) => {
      const found = objectionTo(context);
      return found && !found.aimed ? told(found) : null;
    },
  },
  {
    code: 'reworked',
    label: 'The person objected, and the work was redone',
    weight: -3.2,
    find: (context) => {
      const { episode, work, next } = context;
      if (!next || !isSoon(episode, next) || askedBack(episode) || reactionIn(next.request)) return null;
      const found = objectionTo(context);
      const states = isBareStatement(next.request);
      const plainly =
        found || SAYS_NO.test(plain(next.request.slice(0, 80))) || (states && saysRedone(next.reply ?? ''));
      if (found?.aimed || !(plainly || states)) return null;
      // The plainer the objection, the less alike the steps need to be.
      const again = (earlier: Step, later: Step): boolean =>
        redoes(earlier, later) || (Boolean(plainly) && resembles(earlier, later));
      const redone = next.steps.slice(0, 6).find((later) => work.some((earlier) => again(earlier, later)));
      if (!redone) return null;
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
      if (!(next || episode.retried) || GO_ON.test(plain(episode.request.slice(0, 40)))) return null;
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
