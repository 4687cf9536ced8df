import { escaped } from '../../../../shared/escaped.ts';
import { Memo } from '../../../../shared/memo.ts';
import { wallClock } from '../clock.ts';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const FIELDS: Record<string, string> = {
  Y: '(?:19|20)\\d\\d',
  m: '(?:1[0-2]|0?[1-9])',
  d: '(?:[12]\\d|3[01]|0?[1-9])',
  H: '(?:2[0-3]|[01]?\\d)',
  I: '(?:1[0-2]|0?[1-9])',
  M: '[0-5]\\d',
  S: '[0-5]\\d',
  f: '\\d{1,9}',
  p: '[AaPp][Mm]',
  z: '(?:Z|[+-]\\d\\d:?\\d\\d)',
  s: '[12]\\d{9}',
  b: `(?:${MONTHS.join('|')})`,
  B: '(?:January|February|March|April|May|June|July|August|September|October|November|December)',
  a: '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)',
  A: '(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day',
};

const PIECE = /%(.?)|[^%]+/gs;

export function unknownTimeFields(format: string): string[] {
  return [...format.matchAll(PIECE)].flatMap(([whole, letter]) =>
    letter === undefined || Object.hasOwn(FIELDS, letter) ? [] : [whole],
  );
}

function patternOf(format: string, open: string): string {
  return format.replace(PIECE, (whole, letter?: string) =>
    letter && FIELDS[letter] ? `${open}${FIELDS[letter]})` : escaped(whole),
  );
}

export const timePattern = (format: string): string => patternOf(format, '(?:');

const readers = new Memo<{ pattern: RegExp; letters: string[] }>(200);

function fieldsIn(text: string, format: string): Partial<Record<string, string>> {
  const { pattern, letters } = readers.get(format, () => ({
    pattern: new RegExp(`^${patternOf(format, '(')}$`),
    letters: [...format.matchAll(/%(.)/g)].map(([, letter = '']) => letter),
  }));
  const found = pattern.exec(text) ?? [];
  const fields: Partial<Record<string, string>> = {};
  for (const [index, letter] of letters.entries()) fields[letter] = found[index + 1];
  return fields;
}

function offsetMs(zone: string): number {
  const [, sign = '+', hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)/.exec(zone) ?? [];
  return (Number(hours) * 60 + Number(minutes)) * (sign === '-' ? -60_000 : 60_000);
}

const AS_PRINTED = [{ years: 0, days: 0 }];
const ANY_YEAR = [0, -1, 1].map((years) => ({ years, days: 0 }));
const ANY_DAY = [0, 1, -1].map((days) => ({ years: 0, days }));

const nearestToZero = (a: number, b: number): number => (Math.abs(b) < Math.abs(a) ? b : a);

export const hasDate = (format: string): boolean => /%[ds]/.test(format);
export const hasTimeOfDay = (format: string): boolean => /%[HIs]/.test(format);

/** Reads how many seconds before `now` a printed time lies. Without a day or a year it is the nearest such time. */
export function ageReader(now: Date, timeZone?: string): (text: string, format: string) => number {
  let wall: Date | undefined;
  return (text, format) => {
    const { Y, m, b, B, d, H, I, p, M = 0, S = 0, z, s } = fieldsIn(text, format);
    if (s) return Math.round(now.getTime() / 1000) - Number(s);
    const clock = z ? new Date(now.getTime() + offsetMs(z)) : (wall ??= wallClock(now, timeZone));
    const hour = I ? (Number(I) % 12) + (/p/i.test(p ?? '') ? 12 : 0) : Number(H ?? 0);
    const named = (b ?? B)?.slice(0, 3);
    const month = named ? MONTHS.indexOf(named) : m ? Number(m) - 1 : clock.getUTCMonth();
    const [year, day] = [Number(Y ?? clock.getUTCFullYear()), Number(d ?? clock.getUTCDate())];
    const ages = (d ? (Y ? AS_PRINTED : ANY_YEAR) : ANY_DAY).map(
      ({ years, days }) =>
        clock.getTime() - Date.UTC(year + years, month, day + days, hour, Number(M), Number(S)),
    );
    return Math.round(ages.reduce(nearestToZero) / 1000);
  };
}
