import type { Episode } from '../../../../shared/episode.ts';
import { datesIn } from '../../match/dates.ts';
import { MAX_REQUEST_LENGTH } from '../../match/matcher.ts';
import { tokenize, UNSPACED_LETTER } from '../../match/tokens.ts';
import { parseNumber } from '../../match/values.ts';
import { formatClock } from '../../program/clock.ts';
import type { CallPart } from './call-parts.ts';
import { clockReadings, DAY_FORMATS } from './clock-readings.ts';

export interface TextSpan {
  start: number;
  end: number;
}

/** A place in the request that gives a value; `format` where it names a day that the step spells its own way. */
export interface ValueSpan extends TextSpan {
  format?: string;
}

/** Longer arguments are prose or programs that the model wrote, and are not searched for values. */
const LONGEST_PART = 1500;
const LONGEST_OUTPUT = 20_000;
const MOST_ATOMS = 24;

/** Whether a cut at `index` splits no word and no number. A number may be cut from its unit. */
function cutsAt(text: string, index: number, numeric: boolean): boolean {
  const [before, after] = [text.slice(Math.max(0, index - 2), index), text.slice(index, index + 2)];
  if ((/\d[.,]$/.test(before) && /^\d/.test(after)) || (/\d$/.test(before) && /^[.,]?\d/.test(after)))
    return false;
  if (!/[\p{L}\p{M}\p{N}]$/u.test(before) || !/^[\p{L}\p{M}\p{N}]/u.test(after)) return true;
  return numeric || UNSPACED_LETTER.test(before.slice(-1) + after.slice(0, 1));
}

/** Where `value` stands whole in `text`. */
export function placesOf(text: string, value: string, limit = 20): TextSpan[] {
  let at = value ? text.indexOf(value) : -1;
  if (at < 0) return [];
  const numeric = /^\d(.*\d)?$/.test(value) && !/\p{L}/u.test(value);
  const places: TextSpan[] = [];
  for (; at >= 0 && places.length < limit; at = text.indexOf(value, at + 1)) {
    if (cutsAt(text, at, numeric) && cutsAt(text, at + value.length, numeric))
      places.push({ start: at, end: at + value.length });
  }
  return places;
}

/** Lower case, letter for letter, so that offsets still hold. */
const lower = (text: string) =>
  text.replace(/\p{Lu}/gu, (letter) =>
    letter.toLowerCase().length === letter.length ? letter.toLowerCase() : letter,
  );

interface Spoken {
  lowered: string;
  timeZone: string | undefined;
  /** Numbers and days, under each spelling that a step might give them. */
  respelled: Map<string, ValueSpan[]>;
}

const spoken = new WeakMap<Episode, Spoken>();

/** A request is read once, by the search for its mentions, which knows the zone in which its "yesterday" was meant. */
function spokenIn(episode: Episode, timeZone?: string): Spoken {
  const known = spoken.get(episode);
  if (known && (timeZone === undefined || known.timeZone === timeZone)) return known;
  // A cron prompt never changes, so nothing in it is a slot.
  const request = episode.kind === 'cron' ? '' : episode.request.slice(0, MAX_REQUEST_LENGTH);
  const respelled = new Map<string, ValueSpan[]>();
  const add = (value: string, said: ValueSpan) =>
    respelled.set(value, [...(respelled.get(value) ?? []), said]);
  for (const { 0: text, index: start } of request.matchAll(/\d+(?:[.,]\d+)+/g)) {
    for (const value of new Set([parseNumber(text), parseNumber(text, true)]))
      if (value && value !== text) add(value, { start, end: start + text.length });
  }
  for (const { start, end, date } of datesIn(request, new Date(episode.at), timeZone))
    for (const format of DAY_FORMATS) add(formatClock({ days: 0, format }, date), { start, end, format });
  const found = { lowered: lower(request), respelled, timeZone };
  spoken.set(episode, found);
  return found;
}

/** Where the request gives `value`. Places that stand clear of other text, in the same case, hide the rest. */
export function saidIn(episode: Episode, value: string, timeZone?: string): ValueSpan[] {
  const { lowered, respelled } = spokenIn(episode, timeZone);
  const { request } = episode;
  const all = respelled.get(value) ?? placesOf(lowered, lower(value));
  if (all.length < 2) return all;
  const prefer = (places: ValueSpan[], test: (place: ValueSpan) => boolean) =>
    places.some(test) ? places.filter(test) : places;
  const clear = ({ start, end }: TextSpan) =>
    !/[\w@/.-]$/.test(request.slice(0, start)) && !/^([\w@/-]|\.\w)/.test(request.slice(end));
  const quoted = ({ start }: TextSpan) => /["'`“‘«]/.test(request[start - 1] ?? '');
  return prefer(prefer(prefer(all, clear), quoted), ({ start, end }) => request.slice(start, end) === value);
}

/** What an argument may have been taken from. */
export interface Sources {
  episode: Episode;
  timeZone: string | undefined;
  /** The outputs of the steps before it. */
  outputs: string[];
}

const inOutputs = ({ outputs }: Sources, value: string) =>
  outputs.some((output) => placesOf(output.slice(0, LONGEST_OUTPUT), value, 1).length > 0);

function onClock({ episode, timeZone }: Sources, value: string): boolean {
  return /^[\dA-Z]/.test(value) && clockReadings(value, new Date(episode.at), timeZone).length > 0;
}

/** In shell source, only text that the shell leaves alone can be a value. */
const mayBeValue = (part: CallPart, text: string) =>
  /[\p{L}\p{N}]/u.test(text) && !(part.raw && /[*?[\]{}$~`"'\\\n]/.test(text));

export function isExplainedWhole(part: CallPart, sources: Sources): boolean {
  const { text } = part;
  if (text.length > LONGEST_PART || !mayBeValue(part, text)) return false;
  return (
    saidIn(sources.episode, text, sources.timeZone).length > 0 ||
    inOutputs(sources, text) ||
    onClock(sources, text)
  );
}

const ATOM = /\d+|[\p{L}\p{M}]+/gu;

function atomsOf(text: string): TextSpan[] {
  const atoms: TextSpan[] = [];
  for (let found = ATOM.exec(text); found; found = ATOM.exec(text))
    atoms.push({ start: found.index, end: ATOM.lastIndex });
  return atoms;
}

const WHOLE_DATE = /20\d\d([-/_.])\d\d\1\d\d|\d\d([-/.])\d\d\2(?:20\d\d)/g;

const isInside = (inner: TextSpan, outer: TextSpan): boolean =>
  outer.start <= inner.start && inner.end <= outer.end && inner.end - inner.start < outer.end - outer.start;

/** The longest stretches of a part, left to right, that the request, the clock or an earlier output gives. */
export function mentionsIn(part: CallPart, sources: Sources): TextSpan[] {
  const { text } = part;
  if (text.length > LONGEST_PART) return [];
  const { lowered, respelled } = spokenIn(sources.episode, sources.timeZone);
  const folded = lower(text);
  const tokens = UNSPACED_LETTER.test(text) ? tokenize(text) : atomsOf(text);
  const wholeOutputs = sources.outputs.flatMap((output) =>
    output.length > 3 ? placesOf(text, output, 3) : [],
  );
  const dates = [...text.matchAll(WHOLE_DATE)].map(({ 0: date, index }) => ({
    start: index,
    end: index + date.length,
  }));
  const mentions: TextSpan[] = [];
  for (const [i, { start }] of tokens.entries()) {
    if (start < (mentions.at(-1)?.end ?? 0)) continue;
    let best = 0;
    for (const place of wholeOutputs) if (place.start === start) best = Math.max(best, place.end);
    for (let last = i; last < Math.min(tokens.length, i + MOST_ATOMS); last++) {
      const end = tokens[last]?.end ?? start;
      const value = text.slice(start, end);
      const maybeSaid = lowered.includes(folded.slice(start, end)) || respelled.has(value);
      if (!maybeSaid && (end - start > 64 || (value.includes(' ') && !/^[\dA-Z].{0,19}$/.test(value)))) break;
      const isId = /^[\w.-]*\d[\w.-]*$/.test(value) && !/\w/.test(text.charAt(start - 1) + text.charAt(end));
      // The month of a whole date is no value by itself.
      const isTime = onClock(sources, value) && !dates.some((date) => isInside({ start, end }, date));
      if (!maybeSaid && !isId && !isTime) continue;
      const numeric = !/\p{L}/u.test(value);
      const given =
        (value.length > 3 && isTime && !/\d/.test(text.charAt(end))) ||
        (cutsAt(text, start, numeric) &&
          cutsAt(text, end, numeric) &&
          ((maybeSaid && saidIn(sources.episode, value).length > 0) ||
            (isId && value.length > 1 && inOutputs(sources, value)) ||
            isTime));
      if (given && mayBeValue(part, value)) best = Math.max(best, end);
    }
    if (best > 0) mentions.push({ start, end: best });
  }
  return mentions;
}
