import { groupBy } from '../../../../shared/group-by.ts';
import { literalTemplate } from '../../../../shared/reflex/template.ts';
import { meansSilence } from '../../../hermes/turn.ts';
import { countLines, jsonLines, textLines } from '../../program/checks/lines.ts';
import { LONGEST_LINE } from '../../program/checks/shapes.ts';
import { freshName, isMost } from '../compiling/counting.ts';
import { type ColumnType, columnType, fitsType } from './column-types.ts';
import { freeTextRuns } from './free-text.ts';
import type { Learning, Observed } from './observed.ts';
import { numbersIn, only, type LinePiece, piecesOf, wholeValue } from './pieces.ts';
import { byPlace } from './places.ts';
import { ownWords } from './replies.ts';

export interface OutputColumn {
  source: string;
  name: string;
  type: ColumnType;
  free: boolean;
  /** The text that follows it in its line. */
  unit: string;
  /** The fixed numbers of its line, such as the size of what it fills. */
  beside: number[];
}

export interface LineShape {
  source: string;
  /** With `{{name}}` for each column. */
  line: string;
  columns: OutputColumn[];
}

export interface OutputForm {
  exit: number | null;
  /** `cut`, which takes in masked output and free text, can be neither learned nor accepted. */
  kind: 'empty' | 'json' | 'text' | 'cut';
  lines: number;
}

/** One run's outputs, as shapes and the values in them. */
export interface RunRow {
  run: Observed;
  index: number;
  forms: Map<string, OutputForm>;
  counts: Map<LineShape, number>;
  /** By source, the shape of each line. */
  order: Map<string, LineShape[]>;
  cells: Map<OutputColumn, string[]>;
  /** What each of its columns held when a run last had it. */
  before: Map<OutputColumn, string[]>;
  silent: boolean;
  /** The words of the reply, quoted output aside. */
  words: Set<string>;
}

export interface OutputLine {
  row: RunRow;
  /** Its place among the output's lines. */
  at: number;
  pieces: Typed[];
}

const varies = (piece: LinePiece): boolean => piece.kind === 'time' || piece.kind === 'figure';

const keyOf = (pieces: LinePiece[]): string =>
  pieces
    .map((piece) =>
      piece.kind === 'text' ? piece.text : `\0${piece.kind === 'known' ? piece.name : piece.kind}\0`,
    )
    .join('');

/** The names whose value most outputs repeat. A chance likeness in one run does not make a shape. */
function echoedNames(runs: Observed[], source: string, later: string[]): string[] {
  const names = Object.keys(runs.at(-1)?.known ?? {}).filter(
    (name) => !later.some((id) => name.startsWith(`${id}.`)),
  );
  const printing = runs.filter((run) => run.sources[source]?.output);
  return names.filter((name) => {
    const echoing = printing.filter(
      ({ known, sources }) =>
        known[name] && new RegExp(wholeValue(known[name])).test(sources[source]?.output ?? ''),
    );
    return isMost(echoing.length, printing.length);
  });
}

function linesOf(
  row: RunRow,
  source: string,
  echoed: string[],
  read: Map<string, LinePiece[]>,
): OutputLine[] {
  const { output = '', exit = null, whole = false } = row.run.sources[source] ?? {};
  const json = jsonLines(output);
  const lines = json ?? textLines(output);
  const unreadable = !whole || lines.some((line) => line.length > LONGEST_LINE);
  const kind = unreadable ? 'cut' : json ? 'json' : output ? 'text' : 'empty';
  row.forms.set(source, { exit, kind, lines: json?.length ?? countLines(output, false) });
  const known = only(row.run.known, echoed);
  const prefix = JSON.stringify(known);
  return (unreadable ? [] : lines).map((line, at) => {
    const pieces = read.get(prefix + line) ?? piecesOf(line, known);
    read.set(prefix + line, pieces);
    return { row, at, pieces };
  });
}

type Typed = LinePiece & { type?: ColumnType; free?: boolean };

/** Lines that differ only in their figures and times: types each place, and turns what is a mere name back into text. */
function typed(lines: OutputLine[], { free = [], periodic, timeZone }: Learning): OutputLine[] {
  const cells = lines.map(({ pieces }) => pieces.filter(varies));
  const byRun = [...groupBy(lines.keys(), (index) => lines[index]?.row as RunRow)];
  const types = (cells[0] ?? []).map(({ kind }, place) => {
    const standings = byRun.map(([row, indexes]) => ({
      at: row.run.at,
      texts: indexes.map((index) => cells[index]?.[place]?.text ?? ''),
    }));
    const isFree = standings.every(({ texts }) => texts.every((text) => free.includes(text)));
    return {
      free: isFree,
      type: columnType(kind as 'time' | 'figure', standings, { free: isFree, periodic, timeZone }),
    };
  });
  return lines.map(({ row, at, pieces }) => {
    let place = 0;
    return {
      row,
      at,
      pieces: pieces.map((piece): Typed => {
        if (!varies(piece)) return piece;
        const { type, free: isFree } = types[place++] ?? {};
        return type && fitsType(piece.text, type)
          ? { ...piece, type, free: isFree }
          : { kind: 'text', text: piece.text };
      }),
    };
  });
}

/** After the word before it in its line, or else the one after. */
function nameFor(before: string, after: string, type: ColumnType): string {
  const words = (text: string): string[] =>
    text
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z][a-z_]+/g) ?? [];
  const labelled = /[:=]\W*$/.test(before) || type.type === 'number';
  return ((labelled ? (words(before).at(-1) ?? words(after)[0]) : undefined) ?? type.type).slice(0, 24);
}

function shapeOf(source: string, pieces: Typed[], taken: Set<string>): LineShape {
  const columns: OutputColumn[] = [];
  const texts = [''];
  const holes = pieces.filter((piece) => {
    if (piece.kind === 'text') texts[texts.length - 1] += piece.text;
    else texts.push('');
    return piece.kind !== 'text';
  });
  const beside = holes.length > 0 ? numbersIn(texts.join(' ')) : [];
  const placeholders = holes.map((piece, index) => {
    if (piece.kind === 'known') return `{{${piece.name}}}`;
    const [type, unit] = [piece.type as ColumnType, texts[index + 1] ?? ''];
    const name = freshName(nameFor(texts[index] ?? '', unit, type), (each) => taken.has(each));
    taken.add(name);
    columns.push({ source, name, type, free: piece.free ?? false, unit, beside });
    return `{{${name}}}`;
  });
  return {
    source,
    columns,
    line: texts.map((text, index) => literalTemplate(text) + (placeholders[index] ?? '')).join(''),
  };
}

function fillSource(rows: RunRow[], source: string, learning: Learning): void {
  const runs = rows.map((row) => row.run);
  const echoed = echoedNames(runs, source, learning.sources.slice(learning.sources.indexOf(source)));
  const read = new Map<string, LinePiece[]>();
  const freeText = echoed.length === 0 ? freeTextRuns(runs, source) : new Set();
  const lines = rows.flatMap((row) => {
    if (!freeText.has(row.run)) return linesOf(row, source, echoed, read);
    row.forms.set(source, { exit: null, kind: 'cut', lines: 0 });
    return [];
  });
  const settled = [...groupBy(lines, (line) => keyOf(line.pieces)).values()].flatMap((alike) =>
    typed(alike, learning),
  );
  const shapes = [...groupBy(settled, (line) => keyOf(line.pieces)).values()]
    .flatMap((alike) => byPlace(alike, learning))
    .sort((a, b) => b.length - a.length);
  const known = Object.keys(runs.at(-1)?.known ?? {}).map((name) => name.replace(`${source}.`, ''));
  const taken = new Set(['output', 'skill_dir', ...known]);
  for (const alike of shapes) {
    // A line seen once is never written down, and need not use up a name.
    const shape = shapeOf(
      source,
      alike[0]?.pieces ?? [],
      alike.length > 1 || rows.length < 10 ? taken : new Set(),
    );
    for (const { row, at, pieces } of alike) {
      const order = row.order.get(source) ?? [];
      order[at] = shape;
      row.order.set(source, order);
      row.counts.set(shape, (row.counts.get(shape) ?? 0) + 1);
      for (const [place, { text }] of pieces.filter(varies).entries()) {
        const column = shape.columns[place] as OutputColumn;
        const texts = row.cells.get(column) ?? [];
        texts.push(text);
        row.cells.set(column, texts);
      }
    }
  }
}

export const isReadable = (row: RunRow): boolean =>
  [...row.forms.values()].every(({ kind }) => kind !== 'cut');

/** Reads every run's outputs into shapes. Equal shapes, and their columns, are the same objects in all rows. */
export function tableOf(runs: Observed[], learning: Learning): RunRow[] {
  const rows = runs.map((run, index): RunRow => {
    const silent = learning.periodic && meansSilence(run.reply ?? '');
    const [forms, counts, order, cells, before] = [new Map(), new Map(), new Map(), new Map(), new Map()];
    return {
      run,
      index,
      forms,
      counts,
      order,
      cells,
      before,
      silent,
      words: new Set(),
    };
  });
  for (const source of learning.sources) fillSource(rows, source, learning);
  for (const row of rows) if (!row.silent && isReadable(row)) row.words = ownWords(row.run);
  const last = new Map<OutputColumn, string[]>();
  for (const row of learning.periodic ? rows : []) {
    for (const [column, texts] of row.cells) {
      const before = last.get(column);
      if (before) row.before.set(column, before);
      last.set(column, texts);
    }
  }
  return rows;
}

export const columnsOf = (rows: RunRow[]): OutputColumn[] => [
  ...new Set(rows.flatMap((row) => [...row.cells.keys()])),
];
export const shapesOf = (rows: RunRow[]): LineShape[] => [
  ...new Set(rows.flatMap((row) => [...row.counts.keys()])),
];

/** Whether the column stands exactly once in each of the rows. */
export const isSingle = (rows: RunRow[], column: OutputColumn): boolean =>
  rows.every((row) => row.cells.get(column)?.length === 1);

/** Whether the column holds something new. Undefined where no earlier run had it. */
export function hasChanged(row: RunRow, column: OutputColumn): boolean | undefined {
  const before = row.before.get(column);
  return before && row.cells.get(column)?.some((text) => !before.includes(text));
}
