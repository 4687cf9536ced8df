import { once } from '../../../../shared/once.ts';
import { MODEL, SILENT } from '../../../../shared/reflex/branches.ts';
import { placeholdersIn } from '../../../../shared/reflex/template.ts';
import { calendarSets } from '../../match/dates.ts';
import { foldText } from '../../match/tokens.ts';
import { textLines } from '../../program/checks/lines.ts';
import { isMost } from '../compiling/counting.ts';
import { placeholderOf } from './describe.ts';
import type { Learning } from './observed.ts';
import { HABIT, Origins } from './origins.ts';
import { ENOUGH_REPLIES, spoken, wordCounts, wordsIn } from './replies.ts';
import { share } from './statistics.ts';
import { type OutputColumn, columnsOf, type RunRow, shapesOf } from './table.ts';

export interface LearnedAnswer {
  template: string;
  /** The columns whose values it shows. */
  prints: OutputColumn[];
  /** It has no word that the request or the output lacks. */
  bare: boolean;
}

/** Below this mean likeness to the other replies, each reply is a new piece of writing. */
const LEAST_LIKENESS = 0.22;
/** With no output to speak of, a reply must be this like the others, or take this share of its words from the prompt. */
const RESTATES = 0.5;
const MOST_CANDIDATES = 150;

function passesOn({ run }: RunRow, source: string): boolean {
  const said = new Set(textLines(run.reply ?? ''));
  const lines = textLines(run.sources[source]?.output ?? '');
  return lines.length > 0 && isMost(lines.filter((line) => said.has(line)).length, lines.length);
}

function passedOn(rows: RunRow[], { sources }: Learning): LearnedAnswer | null {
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

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

const calendarWords = once(() => new Set(calendarSets().flat().map(foldText)));

/** The model's own reply that is most like its others, and says nothing that held only for some of the runs. */
function ownReply(
  rows: RunRow[],
  learning: Learning,
  isOccasional: (word: string) => boolean,
): LearnedAnswer | null {
  const origins = new Origins(rows, learning);
  const counts = wordCounts(rows);
  const shapes = shapesOf(rows);
  const wordsOfShapes = (always: boolean): string[] =>
    shapes
      .filter((shape) => rows.every((row) => row.counts.has(shape)) === always)
      .flatMap(({ line }) => [...wordsIn(line.replace(/\{\{[\w.-]+\}\}/g, ' '))]);
  const given = new Set([...wordsIn(learning.prompt ?? ''), ...wordsOfShapes(true)]);
  const sometimes = new Set(wordsOfShapes(false));
  const fewest = rows.length < ENOUGH_REPLIES ? Math.min(2, rows.length) : Math.max(2, rows.length * 0.02);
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
        !/\[masked]|characters not kept/.test(row.run.reply ?? '') &&
        [...wordsIn(row.run.reply ?? '', row.run.known)].every(isSafe),
    )
    .map((row) => {
      const others = recent.filter((other) => other !== row);
      const sum = others.reduce((total, other) => total + likeness(row.words, other.words), 0);
      return { row, score: others.length === 0 ? 1 : sum / others.length };
    })
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .filter(
      ({ row, score }) =>
        learning.sources.length > 0 ||
        Math.max(
          score,
          share([...row.words], (word) => given.has(word)),
        ) >= RESTATES,
    )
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
  rows: RunRow[],
  learning: Learning,
  followsOccasion: (did: (row: RunRow) => boolean) => boolean,
): LearnedAnswer | null {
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
