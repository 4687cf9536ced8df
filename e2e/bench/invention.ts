import { Dice } from '../support/dice.ts';

const SYLLABLES = 'ba co de fi gu ha jo ki lu me no pa qui ro sa te vi wa xo ze an er in ol us'.split(' ');
const COMMON = 'the of and to in is for on with at from by not file data value status item user time'.split(
  ' ',
);
/** Logs are cut from this much text, which is far quicker than making each, and more than a compressor sees at once. */
const LOG_LENGTH = 8_000_000;

/** Seeded, made-up text, so that every run of a benchmark has the same home. */
export class Invention extends Dice {
  readonly #words: string[];
  readonly #log: string;

  constructor(seed: number) {
    super(seed);
    const word = () => Array.from({ length: this.between(2, 4) }, () => this.pick(SYLLABLES)).join('');
    this.#words = [...COMMON, ...Array.from({ length: 8000 }, word)];
    const line = () => `${this.between(1, 99_999)} ${this.words(this.between(3, 10))}\n`;
    this.#log = Array.from({ length: LOG_LENGTH / 40 }, line).join('');
  }

  name(): string {
    return this.pick(this.#words.slice(COMMON.length, 2000));
  }

  words(count: number): string {
    return Array.from({ length: count }, () => this.favourite(this.#words)).join(' ');
  }

  /** About `length` characters of something like a log. */
  lines(length: number): string {
    const start = this.#log.indexOf('\n', this.between(0, this.#log.length - length - 400)) + 1;
    return this.#log.slice(start, this.#log.indexOf('\n', start + length) + 1);
  }

  /** A tool's output: mostly short, with a long tail. */
  output(): string {
    if (this.chance(0.00003)) return this.lines(1_900_000);
    return this.lines(Math.min(50_000, 60 / (this.next() + 0.0005) ** 1.05 + this.between(0, 1900)));
  }
}
