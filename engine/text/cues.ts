import { groupBy } from '../../shared/group-by.ts';
import { once } from '../../shared/once.ts';

/**
 * A text is read two characters at a time, by five bits of each, which are the same in upper and lower case.
 * One look-up says which groups of cues could have that pair as their first, second or third; a shift and an AND
 * then keep the groups that have fitted so far. Only where one fits three pairs running are its cues compared.
 */
const PAIRS = 3;
const GROUPS = 10;
const EVERY_GROUP = 2 ** GROUPS - 1;
const FITTED = 2 ** (GROUPS * (PAIRS - 1));
/** The five bits of both characters. Every machine that Electron runs on is little-endian. */
const FOLDED = 0x1f1f;

const SHORTEST = 3;
/** A text is searched this many characters at a time. */
const PIECE = 16_384;

export interface CueMatch {
  cue: string;
  at: number;
}

const piece = Buffer.alloc(PIECE + 2 * PAIRS);
const pairs = new Uint16Array(piece.buffer, piece.byteOffset, piece.length / 2);

/** NaN, before a text's start or past its end, counts as zero. */
const bitsAt = (text: string, at: number): number => text.charCodeAt(at) & 31;

/** A short cue fits any pair past its end, and so would any longer one in its group. */
function groupOf({ length }: string, nth: number, shift: number): number {
  return (shift * GROUPS) / 2 + (length === 3 ? nth % 2 : length === 4 ? 2 : 3 + (nth % 2));
}

function tableOf(cues: string[]): Int32Array {
  const table = new Int32Array(FOLDED + 1);
  // For a pair of which a cue has only one character, or neither.
  const [byFirst, bySecond] = [new Int32Array(32), new Int32Array(32)];
  let byNeither = 0;
  cues.forEach((cue, nth) => {
    for (let shift = 0; shift < 2; shift++)
      for (let pair = 0; pair < PAIRS; pair++) {
        const [bit, at] = [1 << (pair * GROUPS + groupOf(cue, nth, shift)), 2 * pair - shift];
        const [first, second] = [bitsAt(cue, at), bitsAt(cue, at + 1)];
        if (at >= cue.length) byNeither |= bit;
        else if (at < 0) mark(bySecond, second, bit);
        else if (at + 1 === cue.length) mark(byFirst, first, bit);
        else mark(table, first | (second << 8), bit);
      }
  });
  byFirst.forEach((ofFirst, first) =>
    bySecond.forEach((ofSecond, second) =>
      mark(table, first | (second << 8), ofFirst | ofSecond | byNeither),
    ),
  );
  return table;
}

function mark(table: Int32Array, at: number, bits: number): void {
  table[at] = (table[at] ?? 0) | bits;
}

/** The next of the piece's pairs in which a cue may begin, or `end`. */
function nextPair(table: Int32Array, from: number, end: number): number {
  let fits = 0;
  for (let at = from; at < end + PAIRS - 1; at++) {
    fits = ((fits << GROUPS) | EVERY_GROUP) & (table[(pairs[at] as number) & FOLDED] as number);
    if (fits >= FITTED) return at - (PAIRS - 1);
  }
  return end;
}

function openingOf(a = 0, b = 0, c = 0): number {
  return (a & 31) | ((b & 31) << 5) | ((c & 31) << 10);
}

function standsAt(text: string, at: number, cue: string): boolean {
  // Most near misses end here, with no string made.
  for (let n = SHORTEST; n < cue.length; n++) if (bitsAt(text, at + n) !== bitsAt(cue, n)) return false;
  return text.slice(at, at + cue.length).toLowerCase() === cue.toLowerCase();
}

/**
 * Gives a function that finds every cue in a text, in order and in either case. A cue has three characters or more.
 * It is many times quicker than a pattern with as many alternatives, which counts where all of history is read.
 */
export function cueFinder(cues: readonly string[]): (text: string) => CueMatch[] {
  const distinct = [...new Set(cues)];
  const short = distinct.find(({ length }) => length < SHORTEST);
  if (short !== undefined) throw new RangeError(`The cue "${short}" is too short.`);
  const byOpening = groupBy(distinct, (cue) => openingOf(bitsAt(cue, 0), bitsAt(cue, 1), bitsAt(cue, 2)));
  const lookUp = once(() => tableOf(distinct));
  return (text) => {
    const [table, found]: [Int32Array, CueMatch[]] = [lookUp(), []];
    for (let start = 0; start + SHORTEST <= text.length; start += PIECE) {
      // What follows the piece is copied too, for the cues that begin at its end.
      const copied = piece.write(start === 0 ? text : text.slice(start, start + piece.length), 'latin1');
      const end = Math.min(copied, PIECE) >> 1;
      for (let pair = nextPair(table, 0, end); pair < end; pair = nextPair(table, pair + 1, end))
        for (let at = 2 * pair; at < 2 * pair + 2; at++) {
          const alike = byOpening.get(openingOf(piece[at], piece[at + 1], piece[at + 2]));
          if (alike)
            for (const cue of alike) if (standsAt(text, start + at, cue)) found.push({ cue, at: start + at });
        }
    }
    return found;
  };
}
