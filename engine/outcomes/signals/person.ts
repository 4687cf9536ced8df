import type { Episode, Step } from '../../../shared/episode.ts';
import { isShellCall, writesFile } from '../../../shared/hermes/tools.ts';
import { HOUR_MS } from '../../../shared/time.ts';
import { invocationsOf } from '../../steps/invocations.ts';
import { roleOf } from '../../steps/role.ts';
import { excerpt, stepLabel } from '../command.ts';
import { hasMeaning } from '../wording/meanings.ts';
import { blames, reactionIn } from '../wording/reaction.ts';
import { type Said, sentencesOf } from '../wording/reading.ts';
import { mistakeIn } from '../wording/reply.ts';
import { ramp, type Signal, type SignalContext, type SignalMatch } from './signal.ts';

/** After this long, asking again is a new need. */
const SOON_MS = 10 * 60_000;
/** People often try the work only hours later. */
const SAME_DAY_MS = 12 * HOUR_MS;
/** Said twice running, these are two steps forward. */
const GO_ON =
  /^(y|yes|no|ok(ay)?|sure|next|more|continue|go (on|ahead)|proceed|weiter|ja|s[iíì]|oui|да|继续|好)?$/;

/** How sure the classifier must be. A possible objection counts only if the work is then redone. */
const [POSSIBLE, LIKELY, CLEAR, CERTAIN] = [0.25, 0.55, 0.75, 0.9];

const wordsOf = (text: string): string[] =>
  (
    text
      .slice(0, 600)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).filter((word) => !/^(please|again|now|just)$/.test(word));

/** The very same words: a request that differs in one name or number is a new one. */
function repeats(episode: Episode, next: Episode): boolean {
  const [before, after] = [wordsOf(episode.request), wordsOf(next.request)];
  return before.join('').length >= 12 && before.join(' ') === after.join(' ');
}

function isSoon(episode: Episode, next: Episode, within = SOON_MS): boolean {
  return Date.parse(next.at) - Date.parse(episode.at) - (episode.duration_ms ?? 0) <= within;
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

/** One like step for each message, as when faults or expenses are logged one after another. */
function isFiledToo([only, ...rest]: Step[], { steps }: Episode): boolean {
  return !!only && rest.length === 0 && steps.some((later) => resembles(only, later) && !redoes(only, later));
}

/** The reply was only a question, or ended on an open one, so the next message answers it. An offer of more is neither. */
function askedBack({ reply }: Episode): boolean {
  const sentences = sentencesOf(reply?.slice(-400) ?? '');
  const last = sentences.at(-1) ?? '';
  return /[?？]\W*$/.test(last) && (sentences.length === 1 || hasMeaning(last, 'what', 'why', 'where'));
}

/** People also grumble at bad news. The agent, which knows what was meant, then does nothing and owns no mistake. */
const isLetPass = ({ steps, reply }: Episode): boolean =>
  steps.length === 0 && reply !== null && mistakeIn(reply).chance < POSSIBLE;

/**
 * The next message's objection. One that lays no blame counts in full only right after finished work, and as a doubt
 * for some hours. Later, in answer to a question or in a run of such reports, it is news of something else.
 */
function objectionTo({ episode, work, admission, next, reaction }: SignalContext): Said | null {
  if (!next || !reaction || reaction.objection.chance < POSSIBLE) return null;
  // People argue with a refusal, however right it was.
  if (admission?.kind === 'declined') return null;
  const { objection } = reaction;
  if (blames(objection)) return objection;
  if (episode.steps.length === 0 || askedBack(episode)) return null;
  if (isFiledToo(work, next) && reactionIn(episode.request).objection.chance >= POSSIBLE) return null;
  if (isSoon(episode, next)) {
    const onlyDoubt = objection.chance < CERTAIN && isLetPass(next);
    return onlyDoubt ? { ...objection, chance: Math.min(objection.chance, LIKELY) } : objection;
  }
  return objection.chance >= CLEAR && isSoon(episode, next, SAME_DAY_MS)
    ? { ...objection, chance: LIKELY }
    : null;
}

function doubtIn({ episode, next, reaction }: SignalContext): Said | null {
  return next && reaction && reaction.doubt.chance >= LIKELY && isSoon(episode, next) ? reaction.doubt : null;
}

const told = ({ words }: Said, strength = 1): SignalMatch => ({
  detail: `The person then said: “${excerpt(words)}”`,
  strength,
});

export const personSignals: Signal[] = [
  {
    code: 'correction',
    label: 'The person corrected it',
    weight: -4.4,
    disputes: true,
    find: (context) => {
      const found = objectionTo(context);
      return found && found.chance >= CLEAR ? told(found, ramp(found.chance, 0.3, 0.95)) : null;
    },
  },
  {
    code: 'doubted',
    label: 'The person doubted it, or said that something is wrong',
    weight: -2,
    disputes: true,
    find: (context) => {
      const objection = objectionTo(context);
      if (objection && objection.chance >= LIKELY) return objection.chance < CLEAR ? told(objection) : null;
      const doubt = doubtIn(context);
      return doubt && told(doubt);
    },
  },
  {
    code: 'reworked',
    label: 'The person objected, and the work was redone',
    weight: -3.2,
    disputes: true,
    find: (context) => {
      const { work, next } = context;
      const [objection, doubt] = [objectionTo(context), doubtIn(context)];
      const found = doubt ?? objection;
      if (!next || !found || (objection?.chance ?? 0) >= CLEAR) return null;
      // The plainer the objection, the less alike the steps need to be.
      const again = (earlier: Step, later: Step): boolean =>
        redoes(earlier, later) || (found.chance >= LIKELY && resembles(earlier, later));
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
    disputes: true,
    find: ({ episode, next, reaction }) => {
      if (!(next || episode.retried) || GO_ON.test(wordsOf(episode.request).join(' '))) return null;
      if (episode.retried) return { detail: 'The person had Hermes retry it.' };
      if (!next || !isSoon(episode, next)) return null;
      const again = repeats(episode, next) || (reaction?.retry.chance ?? 0) >= CLEAR;
      return again ? { detail: `The person asked again: “${excerpt(next.request)}”` } : null;
    },
  },
  {
    code: 'undone',
    label: 'The person undid the turn',
    weight: -2.2,
    disputes: true,
    find: ({ episode }) =>
      episode.undone && !episode.retried ? { detail: 'The person undid this turn.' } : null,
  },
  {
    code: 'thanks',
    label: 'The person thanked or approved',
    weight: 1.4,
    confirms: true,
    find: ({ reaction, errors, admission }) => {
      // People also thank an agent for telling them that it failed.
      if (!reaction || errors.standing.length > 0 || admission?.kind === 'failed') return null;
      const { thanks, objection } = reaction;
      return thanks.chance >= CLEAR && objection.chance < LIKELY ? told(thanks) : null;
    },
  },
];
