const WIDTH = 3;

export interface Sighting {
  cue: string;
  at: number;
}

/** Three characters, by five bits each, which are the same in upper and lower case. */
function keyAt(text: string, at: number): number {
  return (
    ((text.charCodeAt(at) & 31) << 10) |
    ((text.charCodeAt(at + 1) & 31) << 5) |
    (text.charCodeAt(at + 2) & 31)
  );
}

function nextOpening(text: string, from: number, opens: Uint8Array): number {
  const { length } = text;
  for (let end = from, key = 0; end < length; end++) {
    key = ((key << 5) | (text.charCodeAt(end) & 31)) & 0x7fff;
    if (opens[key] === 1 && end >= from + 2) return end - 2;
  }
  return -1;
}

function standsAt(text: string, at: number, cue: string): boolean {
  // Most near misses end here, with no string made.
  for (let n = WIDTH; n < cue.length; n++)
    if ((text.charCodeAt(at + n) ^ cue.charCodeAt(n)) & 31) return false;
  return text.slice(at, at + cue.length).toLowerCase() === cue.toLowerCase();
}

/**
 * Gives a function that finds every cue in a text, in order and in either case. A cue has three characters or more.
 * It is several times quicker than a pattern with as many alternatives, which counts where all of history is read.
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
    for (let at = nextOpening(text, 0, opens); at >= 0; at = nextOpening(text, at + 1, opens))
      for (const cue of byOpening.get(keyAt(text, at)) ?? [])
        if (standsAt(text, at, cue)) found.push({ cue, at });
    return found;
  };
}
