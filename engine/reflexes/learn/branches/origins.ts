import { literalTemplate } from '../../../../shared/reflex/template.ts';
import { ageReader } from '../../program/checks/times.ts';
import { formatClock, unknownClockFields } from '../../program/clock.ts';
import { placeholderOf } from './describe.ts';
import type { Learning } from './observed.ts';
import { only, type LinePiece, piecesOf, timeFormatsOf } from './pieces.ts';
import { share } from './statistics.ts';
import { columnsOf, isSingle, type RunRow, shapesOf } from './table.ts';

/** The share of the replies that makes something a habit of the model's. */
export const HABIT = 0.3;
/** How long after a run began its reply may still give the time as now, in seconds. */
const RUN_LENGTH = 300;

/** The 24 in `change_24h` is as fixed as the name. */
const fixedTexts = ({ kind, text }: LinePiece): string[] =>
  kind === 'figure' && text.includes('_') ? [text, ...(text.match(/\d+/g) ?? [])] : [text];

/** Makes plain text of the `1.`, `2.` that begin the items of a list. */
function withoutNumbering(pieces: LinePiece[]): LinePiece[] {
  let next = 1;
  return pieces.map((piece, index) => {
    const [before = '', after = ''] = [pieces[index - 1]?.text, pieces[index + 1]?.text];
    const begins = (index === 1 ? /(^|\n)[ #*]*$/ : /\n[ #*]*$/).test(before) && /^[.)] /.test(after);
    if (!begins || (piece.text !== '1' && piece.text !== String(next))) return piece;
    next = Number(piece.text) + 1;
    return { kind: 'text', text: piece.text };
  });
}

/** Where the figures of a reply can come from. */
export class Origins {
  /** The placeholders that the model makes a habit of, each with its value in a row. */
  readonly values = new Map<string, (row: RunRow) => string | undefined>();
  readonly usual: string[] = [];
  readonly #rows: RunRow[];
  readonly #constants: Set<string>;

  readonly #learning: Learning;

  constructor(rows: RunRow[], learning: Learning) {
    this.#rows = rows;
    this.#learning = learning;
    const always = shapesOf(rows).filter((shape) => rows.every((row) => row.counts.has(shape)));
    const fixed = [learning.prompt ?? '', ...always.map(({ line }) => line.replace(/\{\{[\w.-]+\}\}/g, ' '))];
    this.#constants = new Set(fixed.flatMap((text) => piecesOf(text).flatMap(fixedTexts)));
    const said = new Map(
      rows.map((row) => [row, new Set(piecesOf(row.run.reply ?? '').map((piece) => piece.text))]),
    );
    const add = (
      name: string,
      read: (row: RunRow) => string | undefined,
      mentions: (row: RunRow) => boolean,
    ): void => {
      const mentioned = share(rows, mentions);
      if (mentioned >= HABIT) this.values.set(name, read);
      if (mentioned >= 0.6) this.usual.push(name);
    };
    for (const name of Object.keys(rows.at(-1)?.run.known ?? {})) {
      add(
        name,
        (row) => row.run.known[name],
        ({ run }) => piecesOf(run.reply ?? '', only(run.known, [name])).some(({ kind }) => kind === 'known'),
      );
    }
    for (const column of columnsOf(rows)) {
      const texts = new Set(rows.flatMap((row) => row.cells.get(column) ?? []));
      const single = isSingle(rows, column);
      const read = (row: RunRow): string | undefined => (single ? row.cells.get(column)?.[0] : undefined);
      // Only a number's range keeps it the same. An id or a time may be another in a later run.
      if (single && texts.size === 1 && !column.free && column.type.type === 'number')
        this.#constants.add([...texts].join());
      else
        add(
          placeholderOf(column),
          read,
          (row) => row.cells.get(column)?.some((text) => said.get(row)?.has(text)) === true,
        );
    }
  }

  #alike(a: string, b: string): boolean {
    return this.#rows.every((row) => this.values.get(a)?.(row) === this.values.get(b)?.(row));
  }

  /** The clock value, where a reply gives the date or the time of its own run. */
  #fromClock({ kind, text }: LinePiece, { run: { at } }: RunRow): string[] {
    const { nameClock, timeZone } = this.#learning;
    if (kind !== 'time' || !nameClock) return [];
    const isNow = (format: string): boolean =>
      format.includes('%H')
        ? Math.abs(ageReader(at, timeZone)(text, format.replace('%-d', '%d'))) <= RUN_LENGTH
        : formatClock({ days: 0, format }, at, timeZone) === text;
    // On the 3rd of March, nothing tells day from month.
    const [format, ...others] = timeFormatsOf(text)
      .flatMap((each) => [each, each.replace('%d', '%-d')])
      .filter((each) => unknownClockFields(each).length === 0 && isNow(each));
    const plain = (each: string): string => each.replace('%-d', '%d');
    return format === undefined || others.some((each) => plain(each) !== plain(format))
      ? []
      : [nameClock(format)];
  }

  /** The reply with a placeholder for each figure; null if one has no origin, or more than one. */
  template(row: RunRow): string | null {
    const pieces = withoutNumbering(
      piecesOf(row.run.reply?.trim() ?? '', only(row.run.known, [...this.values.keys()])),
    );
    let [template, text] = ['', ''];
    const used: string[] = [];
    for (const piece of pieces) {
      const constant = piece.kind === 'text' || this.#constants.has(piece.text);
      const holders =
        piece.kind === 'text'
          ? []
          : [...this.values].filter(([, read]) => read(row) === piece.text).map(([each]) => each);
      const [name, ...others] = constant || holders.length > 0 ? holders : this.#fromClock(piece, row);
      if (name === undefined ? !constant : constant || others.some((other) => !this.#alike(name, other)))
        return null;
      if (name === undefined) text += piece.text;
      else {
        [template, text] = [`${template}${literalTemplate(text)}{{${name}}}`, ''];
        used.push(name, ...others);
      }
    }
    return this.usual.every((name) => used.includes(name)) ? template + literalTemplate(text) : null;
  }
}
