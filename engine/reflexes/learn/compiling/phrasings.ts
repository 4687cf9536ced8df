import { groupBy } from '../../../../shared/group-by.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { isReadOnly } from '../../../steps/effects.ts';
import { readRequest } from '../../match/request.ts';
import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import { MAX_REQUEST_LENGTH } from '../../match/matcher.ts';
import { parseTemplate, phrasingKey } from '../../match/template.ts';
import { SLOT_MARK } from '../../match/tokens.ts';
import { isMost } from './counting.ts';
import type { Example } from './example.ts';
import { standsAlone } from './follow-ups.ts';
import { saidIn } from './mentions.ts';
import { isOrientation } from './trace.ts';

const MOST_PHRASINGS = 200;

/** An extra read may have answered a part of the request that the reflex would pass over. */
function mayAskForMore({ core, extras }: Example): boolean {
  const last = Math.max(...core.map(({ step }) => step.round));
  return extras.some((move) => move.step.round >= last && !isOrientation(move));
}

/** "Restart it if it is down": the model saw something that the reflex does not look at, and then chose to act. */
function lookedFirst({ trace, core, extras }: Example): boolean {
  const lastWrite = core.findLast(({ call }) => !isReadOnly(call))?.step.round ?? -1;
  // A failed try at the work itself is no look.
  const failedLooks = trace.errors.filter(
    ({ role, head }) => role !== 'act' || core.every((move) => move.head !== head),
  );
  return [...extras, ...failedLooks].some((move) => move.step.round < lastWrite && !isOrientation(move));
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
  fewest: number,
): { template: string; count: number }[] {
  const taught = examples.flatMap((example, i) => {
    const template = templateOf(example, values[i] ?? {});
    return template === null ? [] : [{ template, example }];
  });
  return [...groupBy(taught, ({ template }) => phrasingKey(template)).values()]
    .filter((same) => handsOver || !same.every(({ example }) => mayAskForMore(example)))
    .filter((same) => !isMost(same.filter(({ example }) => lookedFirst(example)).length, same.length))
    .filter((same) =>
      standsAlone(
        same[0]?.template ?? '',
        same.map(({ example }) => example),
        fewest,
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
