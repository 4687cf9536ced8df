import { once } from '../../../../shared/once.ts';
import { MODEL, SILENT } from '../../../../shared/reflex/branches.ts';
import { literalTemplate, placeholdersIn } from '../../../../shared/reflex/template.ts';
import { calendarSets } from '../../match/dates.ts';
import { fold } from '../../match/tokens.ts';
import { textLines } from '../../program/checks/lines.ts';
import { isMost } from '../compiling/counting.ts';
import { placeholderOf } from './describe.ts';
import type { Learning } from './observed.ts';
import { only, piecesOf } from './pieces.ts';
import { ENOUGH_REPLIES, spoken, wordCounts, wordsIn } from './replies.ts';
import { share } from './statistics.ts';
import { type Column, columnsOf, isSingle, type Row, shapesOf } from './table.ts';

export interface Answer {
  template: string;
  /** The columns whose values it shows. */
  prints: Column[];
  /** It has no word that the request or the output lacks. */
  bare: boolean;
}

/** The share of the replies that makes something a habit of the model's. */
const HABIT = 0.3;
/** Below this mean likeness to the other replies, each reply is a new piece of writing. */
const LEAST_LIKENESS = 0.22;
const MOST_CANDIDATES = 150;

function passesOn({ run }: Row, source: string): boolean {
  const said = new Set(textLines(run.reply ?? ''));
  const lines = textLines(run.sources[source]?.output ?? '');
  return lines.length > 0 && isMost(lines.filter((line) => said.has(line)).length, lines.length);
}

function passedOn(rows: Row[], { sources }: Learning): Answer | null {
  const shown = sources.filter((source) => share(rows, (row) => passesOn(row, source)) >= HABIT);
  const parts = shown.map((source) => {
    const fenced =
      share(
        rows.filter((row) => passesOn(row, source)),
        (row) => row.run.reply?.includes('```') === true,
      ) > 0.5;
    return fenced ? `\`\`\`\n{{${source}.output}}\n\`\`\`` : `{{${source}.output}}`;
  });
  const prints = columnsOf(rows).filter((column) => shown.includes(column.source));
  return shown.length > 0 ? { template: parts.join('\n\n'), prints, bare: true } : null;
}

/** Where the figures of a reply can come from. */
class Origins {
  /** The placeholders that the model makes a habit of, each with its value in a row. */
  readonly values = new Map<string, (row: Row) => string | undefined>();
  readonly usual: string[] = [];
  readonly #rows: Row[];
  readonly #constants: Set<string>;

  constructor(rows: Row[], prompt: string) {
    this.#rows = rows;
    const always = shapesOf(rows).filter((shape) => rows.every((row) => row.counts.has(shape)));
    const fixed = [prompt, ...always.map(({ line }) => line.replace(/\{\{[\w.-]+\}\}/g, ' '))];
    this.#constants = new Set(fixed.flatMap((text) => piecesOf(text).map((piece) => piece.text)));
    const said = new Map(
      rows.map((row) => [row, new Set(piecesOf(row.run.reply ?? '').map((piece) => piece.text))]),
    );
    const add = (
      name: string,
      read: (row: Row) => string | undefined,
      mentions: (row: Row) => boolean,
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
      const read = (row: Row): string | undefined => (single ? row.cells.get(column)?.[0] : undefined);
      if (single && texts.size === 1) this.#constants.add([...texts].join());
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

  /** The reply with a placeholder for each figure; null if one has no origin, or more than one. */
  template(row: Row): string | null {
    const pieces = piecesOf(row.run.reply?.trim() ?? '', only(row.run.known, [...this.values.keys()]));
    let [template, text] = ['', ''];
    const used: string[] = [];
    for (const piece of pieces) {
      const [name, ...others] =
        piece.kind === 'text'
          ? []
          : [...this.values].filter(([, read]) => read(row) === piece.text).map(([each]) => each);
      const constant = piece.kind === 'text' || this.#constants.has(piece.text);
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

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

const calendarWords = once(() => new Set(calendarSets().flat().map(fold)));

/** The model's own reply that is most like its others, and says nothing that held only for some of the runs. */
function ownReply(
  rows: Row[],
  { prompt = '' }: Learning,
  isOccasional: (word: string) => boolean,
): Answer | null {
  const origins = new Origins(rows, prompt);
  const counts = wordCounts(rows);
  const shapes = shapesOf(rows);
  const wordsOfShapes = (always: boolean): string[] =>
    shapes
      .filter((shape) => rows.every((row) => row.counts.has(shape)) === always)
      .flatMap(({ line }) => [...wordsIn(line.replace(/\{\{[\w.-]+\}\}/g, ' '))]);
  const given = new Set([...wordsIn(prompt), ...wordsOfShapes(true)]);
  const sometimes = new Set(wordsOfShapes(false));
  const fewest = rows.length < ENOUGH_REPLIES ? Math.min(2, rows.length) : Math.max(2, rows.length * 0.05);
  const isSafe = (word: string): boolean =>
    given.has(word) ||
    ((counts.get(word) ?? 0) >= fewest && !sometimes.has(word) && !calendarWords().has(word));
  const recent = rows.slice(-MOST_CANDIDATES);
  const ranked = recent
    .filter(
      (row) =>
        row.run.lean &&
        !row.run.acted &&
        !row.run.failed &&
        [...wordsIn(row.run.reply ?? '', row.run.known)].every(isSafe),
    )
    .map((row) => {
      const others = recent.filter((other) => other !== row);
      const sum = others.reduce((total, other) => total + likeness(row.words, other.words), 0);
      return { row, score: others.length === 0 ? 1 : sum / others.length };
    })
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score || b.row.index - a.row.index);
  for (const { row } of ranked) {
    const template = origins.template(row);
    if (!template || template === MODEL || template === SILENT || [...row.words].some(isOccasional)) continue;
    const names = placeholdersIn(template);
    const prints = columnsOf(rows).filter((column) => names.includes(placeholderOf(column)));
    return { template, prints, bare: [...row.words].every((word) => given.has(word)) };
  }
  return null;
}

/** What to say where the model spoke: the output passed on, or one of its replies. Null if neither would do. */
export function answerFor(
  rows: Row[],
  learning: Learning,
  followsOccasion: (did: (row: Row) => boolean) => boolean,
): Answer | null {
  const speaking = spoken(rows);
  if (speaking.length === 0) return null;
  const tested = new Map<string, boolean>();
  const isOccasional = (word: string): boolean =>
    tested.get(word) ??
    tested
      .set(
        word,
        followsOccasion((row) => row.words.has(word)),
      )
      .get(word) === true;
  return passedOn(speaking, learning) ?? ownReply(speaking, learning, isOccasional);
}
