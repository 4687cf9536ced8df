const WIDTH = 3;
/** A text is searched this many characters at a time. */
const PIECE = 16_384;

export interface Sighting {
  cue: string;
  at: number;
}

const piece = Buffer.alloc(PIECE);
const words = new Int32Array(piece.buffer, piece.byteOffset, PIECE / 4);

/** Three characters, by five bits each, which are the same in upper and lower case. */
function keyAt(text: string, at: number): number {
  return (
    (text.charCodeAt(at) & 31) |
    ((text.charCodeAt(at + 1) & 31) << 5) |
    ((text.charCodeAt(at + 2) & 31) << 10)
  );
}

/** Four characters' five bits, side by side. Every machine that Electron runs on is little-endian. */
function squeezed(word: number): number {
  return (word & 0x1f) | ((word >> 3) & 0x3e0) | ((word >> 6) & 0x7c00) | ((word >> 9) & 0xf8000);
}

/** The next of the piece's words in which the opening of a cue ends, or `end`. */
function nextWord(from: number, end: number, opens: Uint8Array): number {
  let before = from === 0 ? 0 : squeezed(words[from - 1] ?? 0);
  for (let at = from; at < end; at++) {
    const word = squeezed(words[at] as number);
    const six = (before >> 10) | (word << 10);
    const early = (opens[six & 0x7fff] as number) | (opens[(six >> 5) & 0x7fff] as number);
    if ((early | (opens[word & 0x7fff] as number) | (opens[word >> 5] as number)) !== 0) return at;
    before = word;
  }
  return end;
}

function standsAt(text: string, at: number, cue: string): boolean {
  // Most near misses end here, with no string made.
  for (let n = WIDTH; n < cue.length; n++)
    if ((text.charCodeAt(at + n) ^ cue.charCodeAt(n)) & 31) return false;
  return text.slice(at, at + cue.length).toLowerCase() === cue.toLowerCase();
}

/**
 * Gives a function that finds every cue in a text, in order and in either case. A cue has three characters or more.
 * It is many times quicker than a pattern with as many alternatives, which counts where all of history is read.
 */
export function cueFinder(cues: readonly string[]): (text: string) => Sighting[] {
  const opens = new Uint8Array(32 ** WIDTH);
  const byOpening = new Map<number, string[]>();
  for (const cue of new Set(cues)) {
    if (cue.length < WIDTH) throw new RangeError(`The cue "${cue}" is too short.`);
    const key = keyAt(cue, 0);
    opens[key] = 1;
    byOpening.set(key, [...(byOpening.get(key) ?? []), cue]);
  }
  return (text) => {
    const found: Sighting[] = [];
    // Pieces overlap, so that every opening lies whole in one of them.
    for (let start = 0; start + WIDTH <= text.length; start += PIECE - (WIDTH - 1)) {
      const end = Math.ceil(piece.write(text.slice(start, start + PIECE), 'latin1') / 4);
      for (let word = nextWord(0, end, opens); word < end; word = nextWord(word + 1, end, opens))
        for (let at = start + Math.max(0, word * 4 - 2); at < start + word * 4 + 2; at++) {
          const key = keyAt(text, at);
          for (const cue of (opens[key] && byOpening.get(key)) || [])
            if (standsAt(text, at, cue)) found.push({ cue, at });
        }
    }
    return found;
  };
}
