import type { Values } from '../../../../shared/reflex/template.ts';
import { tidy } from '../../program/checks/lines.ts';
import { escaped, timePattern } from '../../program/checks/times.ts';
import { numberOf } from '../../program/checks/values.ts';

/** Part of a line. Only times and figures may vary within a shape: a line with another word is another shape. */
export type Piece =
  { kind: 'text' | 'time' | 'figure'; text: string } | { kind: 'known'; text: string; name: string };

const DATES = [
  ...['%Y-%m-%d', '%Y/%m/%d', '%d/%m/%Y', '%m/%d/%Y', '%d.%m.%Y', '%d-%m-%Y', '%Y年%m月%d日', '%m月%d日'],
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
const JOINTS = ['T', ' ', ', '];

const anyOf = (formats: string[]): string => `(?:${formats.map(timePattern).join('|')})`;
const TIME = `(?<![\\dA-Za-z_/.:-])(?:${anyOf(DATES)}(?:${anyOf(JOINTS)}${anyOf(TIMES)})?|${anyOf(TIMES)})(?![\\dA-Za-z_]|[.:/-]\\d)`;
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
  return [...dated, ...TIMES].filter((format) => fits(format, true));
}

export const isNumber = (text: string): boolean =>
  /^-?\d[\d.,]*$/.test(text) && !(Number.isNaN(numberOf(text)) && Number.isNaN(numberOf(text, true)));

/** `12ms` and `3.5G` are a number and its unit; `1234567a` is an id. */
function withUnit(word: string): Piece[] | null {
  const [, number = '', unit = ''] = /^(-?\d[\d.,]*)([A-Za-z]{1,3}(?:\/[A-Za-z]{1,3})?)$/.exec(word) ?? [];
  if (!isNumber(number) || (word.length > 5 && /^[\da-f]+$/i.test(word))) return null;
  return [
    { kind: 'figure', text: number },
    { kind: 'text', text: unit },
  ];
}

function wordPieces(word: string): Piece[] {
  if (isNumber(word)) return [{ kind: 'figure', text: word }];
  // `12/50` and `2,15,3.4` are several numbers.
  const parts = word.split(word.includes('/') ? /(\/)/ : /(,)/);
  if (parts.length > 1 && (word.includes(',') || parts.every((part) => part === '/' || isNumber(part)))) {
    return parts.flatMap((part, index) => (index % 2 ? [{ kind: 'text', text: part }] : wordPieces(part)));
  }
  const varies = /[\d@]/.test(word) || /\/.*\.[a-z]{1,5}$|\/.*\//.test(word);
  return withUnit(word) ?? [{ kind: varies ? 'figure' : 'text', text: word }];
}

function plainPieces(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const found of /[\d/@]/.test(text) ? text.matchAll(TOKEN) : []) {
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

export function piecesOf(text: string, known: Values = {}): Piece[] {
  const entries = Object.entries(known)
    .filter(([, value]) => value.trim() !== '')
    .sort(([, a], [, b]) => b.length - a.length);
  if (entries.length === 0) return plainPieces(text);
  const parts = text.split(new RegExp(`(${entries.map(([, value]) => wholeValue(value)).join('|')})`));
  return parts.flatMap((part, index): Piece[] => {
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
