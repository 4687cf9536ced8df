import { escaped } from '../../../../shared/escaped.ts';
import type { Values } from '../../../../shared/reflex/template.ts';
import { tidy } from '../../program/checks/lines.ts';
import { timePattern } from '../../program/checks/times.ts';
import { numberOf } from '../../program/checks/values.ts';

/** Part of a line. Only times and figures may vary within a shape: a line with another word is another shape. */
export type LinePiece =
  { kind: 'text' | 'time' | 'figure'; text: string } | { kind: 'known'; text: string; name: string };

const DATES = [
  ...[
    '%Y-%m-%d',
    '%Y/%m/%d',
    '%d/%m/%Y',
    '%m/%d/%Y',
    '%d.%m.%Y',
    '%d-%m-%Y',
    '%d/%b/%Y',
    '%Y年%m月%d日',
    '%m月%d日',
  ],
  ...['%A, ', '%A ', '%a, ', '%a ', ''].flatMap((weekday) =>
    ['%B', '%b'].flatMap((month) =>
      [`${month} %d, %Y`, `${month} %d %Y`, `%d ${month} %Y`, `${month} %d`, `%d ${month}`].map(
        (day) => weekday + day,
      ),
    ),
  ),
];
const TIMES = [
  '%I:%M:%S %p',
  '%I:%M %p',
  '%H:%M:%S.%f%z',
  '%H:%M:%S.%f',
  '%H:%M:%S,%f',
  '%H:%M:%S%z',
  '%H:%M:%S',
  '%H:%M%z',
  '%H:%M',
];
const JOINTS = ['T', ' ', ', ', ':'];
/** As `openssl` and C's `ctime` write a time. */
const YEAR_LAST = ['%a %b %d %H:%M:%S %Y', '%b %d %H:%M:%S %Y'];

const anyOf = (formats: string[]): string => `(?:${formats.map(timePattern).join('|')})`;
// The first look-ahead only saves trying every format at every word.
const TIME = `(?=\\d|[A-Z][a-z]{2})(?<![\\dA-Za-z_/.:-])(?:${anyOf(YEAR_LAST)}|${anyOf(DATES)}(?:${anyOf(JOINTS)}${anyOf(TIMES)})?|${anyOf(TIMES)})(?![\\dA-Za-z_]|[.:/-]\\d)`;
const WORD = '(?:(?<![\\w)\\]%-])-(?=\\d))?\\w+(?:(?:[./+@-]|(?<=\\d),(?=\\d))\\w+)*';
const TOKEN = new RegExp(`(${TIME})|${WORD}`, 'g');

/** The formats in which a text can be read as a time. */
export function timeFormatsOf(text: string): string[] {
  const fits = (format: string, whole: boolean): boolean =>
    new RegExp(`^${timePattern(format)}${whole ? '$' : ''}`).test(text);
  const dated = DATES.filter((date) => fits(date, false)).flatMap((date) => [
    date,
    ...JOINTS.flatMap((joint) => TIMES.map((time) => date + joint + time)),
  ]);
  return [...dated, ...YEAR_LAST, ...TIMES].filter((format) => fits(format, true));
}

const STAMP =
  /(?<!\d)20\d\d([-_.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])(?:([-_T]?)[0-2]\d([-_]?)[0-5]\d(\3[0-5]\d)?)?(?!\d)/;

/** `db-%Y%m%d.sql`, for names that differ only in the date or the time in them. */
export function datedNameFormat(names: string[]): string | undefined {
  const formatOf = (name: string): string =>
    name.replace(STAMP, (_, dash: string, joint?: string, colon?: string, seconds?: string) => {
      const time = joint === undefined ? '' : `${joint}%H${colon}%M${seconds ? `${colon}%S` : ''}`;
      return `%Y${dash}%m${dash}%d${time}`;
    });
  const format = formatOf(names[0] ?? '');
  return format !== names[0] && names.every((name) => formatOf(name) === format) ? format : undefined;
}

export const isNumber = (text: string): boolean =>
  /^-?\d[\d.,]*$/.test(text) && !(Number.isNaN(numberOf(text)) && Number.isNaN(numberOf(text, true)));

const WITH_UNIT = /^-?\d[\d.,]*(?:[A-Za-z]{1,3}|[kKMGT](?:bps|bits?|bytes))(?:\/[A-Za-z]{1,3})?$/;
const DURATION = /^(?:\d+w)?(?:\d+d)?(?:\d+h)?(?:\d+m(?:in)?)?(?:\d+(?:\.\d+)?s)?$/;
const EXPONENT = /^-?\d(?:\.\d+)?[eE][+-]\d+$/;

/** `12ms`, `3.5G` and `2h5m` are numbers and their units; `1234567a` is an id. */
function withUnits(word: string): LinePiece[] | null {
  const isHex = word.length > 5 && /^[\da-f]+$/i.test(word) && !/^\d+B$/.test(word);
  if (isHex || !(WITH_UNIT.test(word) || DURATION.test(word) || EXPONENT.test(word))) return null;
  const pieces = (word.match(/^-?[\d.,]+|\d[\d.]*|\D+/g) ?? []).map(
    (text, index): LinePiece => ({ kind: index % 2 ? 'text' : 'figure', text }),
  );
  return isNumber(pieces[0]?.text ?? '') ? pieces : null;
}

function wordPieces(word: string): LinePiece[] {
  if (isNumber(word)) return [{ kind: 'figure', text: word }];
  // `12/50` and `2,15,3.4` are several numbers.
  const parts = word.split(word.includes('/') ? /(\/)/ : /(,)/);
  if (parts.length > 1 && (word.includes(',') || parts.every((part) => part === '/' || isNumber(part)))) {
    return parts.flatMap((part, index) => (index % 2 ? [{ kind: 'text', text: part }] : wordPieces(part)));
  }
  const varies = /[\d@]/.test(word) || /\/.*\.[a-z]{1,5}$|\/.*\//.test(word);
  return withUnits(word) ?? [{ kind: varies ? 'figure' : 'text', text: word }];
}

function plainPieces(text: string): LinePiece[] {
  if (!/[\d/@]/.test(text)) return [{ kind: 'text', text }];
  const pieces: LinePiece[] = [];
  let from = 0;
  // `matchAll` would copy this very long pattern for each line.
  for (let found = TOKEN.exec(text); found; found = TOKEN.exec(text)) {
    pieces.push({ kind: 'text', text: text.slice(from, found.index) });
    pieces.push(...(found[1] ? [{ kind: 'time' as const, text: found[0] }] : wordPieces(found[0])));
    from = found.index + found[0].length;
  }
  return [...pieces, { kind: 'text', text: text.slice(from) }];
}

/** Finds a value where it stands whole, and not inside a longer word or figure. */
export function wholeValue(value: string): string {
  return `(?<![\\w]|\\w[./-])${escaped(tidy(value))}(?![\\w]|[./-]\\d|(?<=\\d),\\d)`;
}

export const only = (values: Values, names: string[]): Values =>
  Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));

export function piecesOf(text: string, known: Values = {}): LinePiece[] {
  const entries = Object.entries(known)
    .filter(([, value]) => value.trim() !== '')
    .sort(([, a], [, b]) => b.length - a.length);
  if (entries.length === 0) return plainPieces(text);
  const parts = text.split(new RegExp(`(${entries.map(([, value]) => wholeValue(value)).join('|')})`));
  return parts.flatMap((part, index): LinePiece[] => {
    const name = index % 2 ? entries.find(([, value]) => tidy(value) === part)?.[0] : undefined;
    return name === undefined ? plainPieces(part) : [{ kind: 'known', text: part, name }];
  });
}

/** The numbers that a text names, in either style of decimal mark. */
export function numbersIn(text: string): number[] {
  return piecesOf(text)
    .filter((piece) => piece.kind === 'figure' && isNumber(piece.text))
    .flatMap((piece) =>
      [numberOf(piece.text), numberOf(piece.text, true)].filter(Number.isFinite).slice(0, 1),
    );
}
