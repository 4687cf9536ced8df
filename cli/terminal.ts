import { createRequire } from 'node:module';
import type * as StringWidth from 'string-width';

// Control characters, and the marks that reorder text: a transcript must not be able to drive the terminal.
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Text as it may be printed. The escapes are JSON's, so JSON stays valid and means the same. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

export type Cell = string | number | null | undefined;

export interface TextColumn<Row> {
  title: string;
  cell: (row: Row) => Cell;
  align?: 'right';
  /** Longer text is cut to this many characters. */
  max?: number;
}

function cellText(cell: Cell, max = Number.POSITIVE_INFINITY): string {
  const given = String(cell ?? '-');
  const text = /[^!-~]/.test(given) ? printable(given.replace(/\s+/g, ' ')) : given;
  return text.length > max ? `${text.slice(0, max - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

function widthOf(text: string): number {
  if (/^[ -~À-ɏ–—…]*$/.test(text)) return text.length;
  // Loading the library builds Unicode tables, which takes longer than most commands do. The bundler follows `require`.
  const library: typeof StringWidth =
    typeof require === 'function' ? require('string-width') : createRequire(import.meta.url)('string-width');
  return library.default(text);
}

/** Aligned columns for people, or `empty` when there are no rows. */
export function table<Row>(rows: Row[], columns: TextColumn<Row>[], empty: string): string {
  if (rows.length === 0) return empty;
  const padded = columns.map(({ title, cell, align, max }) => {
    const texts = [title.toUpperCase(), ...rows.map((row) => cellText(cell(row), max))];
    const widths = texts.map(widthOf);
    const widest = widths.reduce((a, b) => Math.max(a, b));
    return texts.map((text, n) => {
      const padding = ' '.repeat(widest - (widths[n] ?? 0));
      return align === 'right' ? padding + text : text + padding;
    });
  });
  const line = (index: number): string =>
    padded
      .map((texts) => texts[index])
      .join('  ')
      .trimEnd();
  return Array.from({ length: rows.length + 1 }, (_, index) => line(index)).join('\n');
}

export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
