import type { Episode } from '../../../shared/episode.ts';
import { readRequest } from '../matching/request.ts';
import type { SlotValues } from '../../../shared/reflex/slots.ts';
import { wordSet } from '../matching/lexicon.ts';
import { MAX_REQUEST_LENGTH } from '../matching/matcher.ts';
import { parseTemplate, phrasingKey } from '../matching/template.ts';
import { SLOT_MARK, wordsOf } from '../matching/tokens.ts';
import { groupBy } from './counting.ts';
import type { Example } from './example.ts';
import { saidIn } from './mentions.ts';

const MOST_PHRASINGS = 200;

const LEANS =
  wordSet(`same again too also instead likewise ditto another other others previous above her him she he his
  those these that's there rest nochmal dasselbe gleiche auch ebenso mismo misma también igual même aussi encore pareil
  mesmo também stesso anche hetzelfde ook тоже также снова ещё еще самое`);
const POINTS = wordSet('it them they this that one ones das es eso esto ça cela isso это его её их');
const GOES_ON =
  wordSet(`and but or so then now no nope yes yeah yep sure actually oops sorry wait hmm next plus redo retry
  continue proceed go und aber dann ja nein doch y pero sí ahora et mais puis oui non e sim não да нет а и теперь`);
const SAYS_NOTHING = wordSet(
  'do ok okay fine good great right please thanks ahead on try the first second last both all for with',
);
const PERIOD = /^(morning|afternoon|evening|week|weekend|month|quarter|year)('s)?$/;
const UNSPACED_LEANS = /同样|一样|再来|那个|这个|也|同じ|それ|もう一度|^(好|是|对|はい)/u;

/** "same for her", "and now {{name}}", "yes, do it": these mean nothing without the turns before them. */
function leansOnEarlierTurns(template: string): boolean {
  const words = wordsOf(template.replace(/\{\{\w+\}\}/g, '0'));
  const pointsAtNothing = (word: string, i: number) =>
    POINTS.has(word) && i < 3 && !words.slice(0, i).includes('0') && !PERIOD.test(words[i + 1] ?? '');
  return (
    GOES_ON.has(words[0] ?? '') ||
    /^(what|how) about\b/.test(words.join(' ')) ||
    words.some((word, i) => LEANS.has(word) || pointsAtNothing(word, i)) ||
    words.every((word) => word === '0' || SAYS_NOTHING.has(word)) ||
    UNSPACED_LEANS.test(template)
  );
}

/** An extra read may have answered a part of the request that the reflex would pass over. */
function mayAskForMore({ trace, core, extras }: Example): boolean {
  const readOnly = core.every(({ role }) => role !== 'act');
  const joined = /\b(and|then|also|plus|und|et|y|и)\b|[;&] /i.test(trace.episode.request);
  const last = Math.max(...core.map(({ step }) => step.round));
  return extras.some(({ role, step }) => step.round >= last && (joined || (readOnly && role !== 'glance')));
}

/** The request with its values replaced by their slots; null where it is not clear which words those are. */
export function templateOf({ trace: { episode } }: Example, values: SlotValues): string | null {
  if (episode.request.includes('{{') || episode.request.length > MAX_REQUEST_LENGTH) return null;
  const places = Object.entries(values).map(([name, value]) => ({ name, said: saidIn(episode, value) }));
  // A shorter value may also stand inside a longer one, as a first name does in an address.
  const sure = places.flatMap(({ said }) => (said.length === 1 ? said : []));
  const spans = places
    .flatMap(({ name, said }) => {
      const free =
        said.length === 1
          ? said
          : said.filter(({ start, end }) => sure.every((other) => end <= other.start || other.end <= start));
      return free.length === 1 && free[0] ? [{ name, ...free[0] }] : [];
    })
    .sort((a, b) => a.start - b.start);
  if (spans.length < places.length || spans.some(({ start }, i) => start < (spans[i - 1]?.end ?? 0)))
    return null;
  const template = spans.reduceRight(
    (text, { name, start, end }) => `${text.slice(0, start)}{{${name}}}${text.slice(end)}`,
    episode.request,
  );
  return parseTemplate(template).literals.join('') === '' ? null : template.trim().replace(/\s+/g, ' ');
}

/** The ways in which the examples were asked for, commonest first, that can stand alone as a request. */
export function learnPhrasings(
  examples: Example[],
  values: SlotValues[],
  handsOver: boolean,
): { template: string; count: number }[] {
  const taught = examples.flatMap((example, i) => {
    const template = templateOf(example, values[i] ?? {});
    return template === null ? [] : [{ template, example }];
  });
  return [...groupBy(taught, ({ template }) => phrasingKey(template)).values()]
    .filter((same) => handsOver || !same.every(({ example }) => mayAskForMore(example)))
    .filter((same) =>
      same.some(
        ({ template, example }) => example.trace.episode.position === 0 || !leansOnEarlierTurns(template),
      ),
    )
    .map((same) => ({ template: same[0]?.template ?? '', count: same.length }))
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_PHRASINGS);
}

/** The request's key with the given values blanked out: equal for requests that are worded alike. */
export function frameOf(episode: Episode, values: string[]): string {
  const letters = episode.request.split('');
  for (const { start, end } of values.flatMap((value) => saidIn(episode, value)))
    letters.fill(SLOT_MARK, start, end);
  return readRequest(letters.join('').replace(new RegExp(`${SLOT_MARK}+`, 'g'), SLOT_MARK)).key;
}
