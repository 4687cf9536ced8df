import { posix } from 'node:path';
import { structuredPatch } from 'diff';
import { type Evaluation, type EvaluationFigures, passesInWords } from '../../shared/evaluation.ts';
import { Refusal } from '../../shared/reason.ts';
import { homeSkillPath } from '../hermes/layout.ts';
import { type Change, getItem } from '../review/items.ts';
import type { Desk } from '../store/desk.ts';
import { textOrNull } from '../text/decode.ts';
import { changedPaths, type ManifestEntry, readBlob, readManifest } from '../versions/snapshots.ts';
import { findEvaluation } from './evaluations.ts';

const gitMode = (entry: ManifestEntry): string =>
  'link' in entry ? '120000' : entry.mode & 0o100 ? '100755' : '100644';
const gitPath = (path: string): string => (/["\\\s]/.test(path) ? JSON.stringify(path) : path);
/** `git am` ends a message at a line that starts like a diff, so each paragraph is one line with a known start. */
const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

function textOf(desk: Desk, path: string, entry: ManifestEntry | undefined): string {
  if (!entry || 'link' in entry) return entry?.link ?? '';
  const text = textOrNull(readBlob(desk, entry.blob));
  if (text !== null) return text;
  throw new Refusal('binary', `${path} is not text, so it cannot go in a patch.`);
}

function fileDiff(
  desk: Desk,
  path: string,
  before: ManifestEntry | undefined,
  after: ManifestEntry | undefined,
): string[] {
  const [a, b] = [gitPath(`a/${path}`), gitPath(`b/${path}`)];
  const [from, to] = [before && gitMode(before), after && gitMode(after)];
  const modes = !from
    ? [`new file mode ${to}`]
    : !to
      ? [`deleted file mode ${from}`]
      : from === to
        ? []
        : [`old mode ${from}`, `new mode ${to}`];
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  const hunks = structuredPatch(a, b, textOf(desk, path, before), textOf(desk, path, after), '', '', {
    context: 3,
  }).hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  if (modes.length + hunks.length === 0) return [];
  const names = hunks.length > 0 ? [`--- ${before ? a : '/dev/null'}`, `+++ ${after ? b : '/dev/null'}`] : [];
  return [`diff --git ${a} ${b}`, ...modes, ...names, ...hunks];
}

function changeDiff(desk: Desk, { kind, path, base, next }: Change): string[] {
  const [before, after] = [readManifest(desk, base), readManifest(desk, next)];
  const folder = kind === 'skill' ? path : posix.dirname(path);
  // A skill outside the home has no path from it.
  const root = /^(\/|\w:)/.test(folder)
    ? homeSkillPath(...folder.split('/').slice(kind === 'skill' ? -1 : -2))
    : folder;
  return changedPaths(before, after).flatMap((file) =>
    fileDiff(desk, posix.join(root, file), before.get(file), after.get(file)),
  );
}

function figuresInWords(evaluation: Evaluation | null): string[] {
  if (!evaluation?.proposed) return ['These bytes were not evaluated.'];
  const side = (figures: EvaluationFigures): string =>
    `passed ${passesInWords(figures)}, ${figures.tokens ?? '-'} tokens and ${figures.duration_ms ?? '-'} ms a run`;
  return [
    `Evaluation on ${oneLine(evaluation.model)}, ${evaluation.at.slice(0, 10)}, with 95% intervals: ${evaluation.verdict}.`,
    `  Current:  ${side(evaluation.current)}`,
    `  Proposed: ${side(evaluation.proposed)}`,
    '',
    ...evaluation.cases.map(({ name, current, proposed, model_graded, held_back }) =>
      oneLine(
        `* ${name}: ${current.passed}/${current.total} -> ${proposed?.passed}/${proposed?.total}${model_graded ? ' (model-graded)' : ''}${held_back ? ' (kept back)' : ''}`,
      ),
    ),
  ];
}

/** A proposal as `git am` and `git apply` take it, with paths from the home's root. */
export function gitPatchOf(desk: Desk, id: string): { name: string; text: string } {
  const item = getItem(desk, id);
  const diff = item.changes.flatMap((change) => changeDiff(desk, change));
  if (diff.length === 0) throw new Refusal('no_change', `Proposal ${id} changes no file.`);
  const lines = [
    `From ${item.hash.slice(0, 40)} Mon Sep 17 00:00:00 2001`,
    'From: Reflex Desk <reflex-desk@localhost>',
    `Date: ${new Date(item.created_at).toUTCString()}`,
    `Subject: [PATCH] ${oneLine(`${item.subject}: ${item.summary}`)}`,
    'Content-Type: text/plain; charset=UTF-8',
    '',
    ...item.evidence.notes.flatMap(({ detail }) => [`* ${oneLine(detail)}`, '']),
    ...figuresInWords(findEvaluation(desk, 'proposal_id = ? AND hash = ?', id, item.hash)),
    '---',
    ...diff,
  ];
  return { name: `${item.subject.replace(/[^\w.-]+/g, '-')}-${id}.patch`, text: `${lines.join('\n')}\n` };
}
