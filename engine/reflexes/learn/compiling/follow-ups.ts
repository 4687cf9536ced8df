import { wordSet } from '../../match/lexicon.ts';
import { foldText, UNSPACED_LETTER, wordsOf } from '../../match/tokens.ts';
import type { Example } from './example.ts';

const LEANS =
  wordSet(`same again too also instead likewise ditto another other others previous above her him she he his
  those these that's there rest meant nochmal dasselbe gleiche auch ebenso mismo misma también igual même aussi encore
  pareil mesmo também stesso anche hetzelfde ook тоже также снова ещё еще самое`);
const POINTS = wordSet('it them they this that one ones das es eso esto ça cela isso это его её их');
const GOES_ON =
  wordSet(`and but or so then now no nope yes yeah yep sure actually oops sorry wait hmm next plus redo retry
  continue proceed go sounds looks lgtm perfect great fine alright agreed
  und aber dann ja nein doch y pero sí ahora et mais puis oui non e sim não да нет а и теперь`);
const SAYS_NOTHING = wordSet(
  'do ok okay fine good great right please thanks ahead on try the first second last both all for with',
);
const PERIOD = /^(morning|afternoon|evening|week|weekend|month|quarter|year)('s)?$/;
const UNSPACED_LEANS = /同样|一样|再来|那个|这个|也|同じ|それ|もう一度|^(好|是|对|はい)/u;
/** A chat goes on where its session was reset, so even a session's first request may open like this. */
const OPENS_AS_FOLLOW_UP =
  /^(?:(?:do )?(?:the )?same|ditto|likewise|again|and|also|yes|yeah|yep|no|nope|(?:what|how) about|do (?:it|that))(?: |$)/;
/** Words of its own with which a phrasing is taken to say what it wants. */
const ENOUGH_WORDS = 3;

/** A slot reads as "0". */
const wordsIn = (template: string) => wordsOf(template.replace(/\{\{\w+\}\}/g, ' 0 '));

/** "same for her", "and now {{name}}", "yes, do it": these mean nothing without the turns before them. */
function leansOnEarlierTurns(template: string): boolean {
  const words = wordsIn(template);
  const pointsAtNothing = (word: string, i: number) =>
    POINTS.has(word) &&
    (i < 3 || word === 'this' || word === 'that') &&
    !words.slice(0, i).includes('0') &&
    !PERIOD.test(words[i + 1] ?? '');
  return (
    GOES_ON.has(words[0] ?? '') ||
    words.some((word, i) => LEANS.has(word) || pointsAtNothing(word, i)) ||
    words.every((word) => word === '0' || SAYS_NOTHING.has(word)) ||
    UNSPACED_LEANS.test(template)
  );
}

/** No list holds every terse reply ("use {{name}}", "{{name}} next"), so a terse phrasing must name its work. */
function saysWhatItWants(template: string, { core, trace }: Example): boolean {
  const words = wordsIn(template);
  const own = words.filter((word) => word !== '0');
  if (own.length >= ENOUGH_WORDS || words.length - own.length > 1 || UNSPACED_LETTER.test(template))
    return true;
  const work = foldText(
    JSON.stringify([core.map(({ call }) => call), trace.episode.skills.map(({ name }) => name)]),
  );
  return own.some((word) => word.length > 2 && new RegExp(`(?<!\\p{L})${word.slice(0, 5)}`, 'u').test(work));
}

/** Whether a phrasing, as these examples used it, means the same whatever was said before it. */
export function standsAlone(template: string, examples: Example[], fewest: number): boolean {
  if (OPENS_AS_FOLLOW_UP.test(wordsIn(template).join(' '))) return false;
  if (examples.some(({ trace }) => trace.episode.position === 0)) return true;
  if (leansOnEarlierTurns(template)) return false;
  return examples.length >= fewest || examples.some((example) => saysWhatItWants(template, example));
}
