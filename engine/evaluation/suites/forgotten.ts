import { isSeq, parseDocument } from 'yaml';
import type { Actor } from '../../../shared/actor.ts';
import type { SuiteFile } from '../../../shared/contract/evaluation.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { Case } from '../../../shared/suite.ts';
import type { Subject } from '../../../shared/version.ts';
import { attempt } from '../../reflexes/program/attempt.ts';
import { waitingItems } from '../../review/items.ts';
import { approvedSuites } from '../../review/suites.ts';
import type { Desk } from '../../store/desk.ts';
import { eraseText } from '../../versions/erasure.ts';
import { historyOf } from '../../versions/history.ts';
import { snapshotText } from '../../versions/snapshots.ts';
import { listSubjects } from '../../versions/subjects.ts';
import { saveSuite } from './approved.ts';
import { parseSuite } from './parse.ts';
import { unsavedSuite } from './unsaved.ts';

export function parsedCases(text: string): Case[] {
  const parsed = parseSuite(text);
  return parsed.ok ? parsed.file.cases : [];
}

const isFrom = (episodes: Set<string>, { episode }: Case): boolean => episodes.has(episode ?? '');

interface Quoting {
  skill: Subject;
  file: SuiteFile;
  cases: Case[];
}

/** The suites with cases that were made from any of these episodes. */
export function suitesFrom(desk: Desk, episodes: Set<string>): Quoting[] {
  return listSubjects(desk, 'skill')
    .filter(({ present }) => present)
    .flatMap((skill) =>
      approvedSuites(desk, skill).flatMap((file) => {
        const cases = parsedCases(file.text).filter((each) => isFrom(episodes, each));
        return cases.length > 0 ? { skill, file, cases } : [];
      }),
    );
}

export function removeCases(desk: Desk, actor: Actor, { skill, file, cases }: Quoting): void {
  const names = cases.map(({ name }) => name);
  const [all, document] = [parsedCases(file.text), parseDocument(file.text)];
  const list = document.get('cases');
  const byHand = new Refusal('bad_suite', 'Its cases use YAML aliases, so take them out yourself.');
  if (!isSeq(list)) throw byHand;
  list.items = list.items.filter((_, at) => !names.includes(all[at]?.name ?? ''));
  let text: string;
  try {
    text = document.toString({ lineWidth: 0 });
  } catch {
    throw byHand;
  }
  saveSuite(desk, actor, skill, { ...file, text });
}

/** An evaluation holds each case's calls and replies. */
function eraseEvaluations({ store }: Desk, { name, request }: Case): void {
  const ranIt = `FROM evaluations WHERE EXISTS (SELECT 1 FROM json_each(evaluation, '$.cases')
    WHERE value ->> 'name' = @name AND value ->> 'request' = @request)`;
  for (const sql of [`DELETE FROM jobs WHERE id IN (SELECT job_id ${ranIt})`, `DELETE ${ranIt}`])
    store.sql(sql).run({ name, request });
}

function textOf(desk: Desk, snapshot: string | null): string {
  const read = attempt(() => ({ text: snapshotText(desk, snapshot) ?? '' }));
  return read.ok ? read.text : '';
}

/** What a suite holds; or if it is deleted, what a rollback of it or of its skill would bring back. */
function lastText(desk: Desk, suite: Subject): string {
  return textOf(desk, suite.snapshot ?? historyOf(desk, suite).at(-1)?.previous ?? null);
}

/** Whether any version of a suite, past or present, has a case that was made from one of these episodes. */
export function everHadCaseFrom(desk: Desk, episodes: Set<string>): boolean {
  return listSubjects(desk, 'suite')
    .flatMap((suite) => historyOf(desk, suite))
    .some(({ snapshot }) => parsedCases(textOf(desk, snapshot)).some((each) => isFrom(episodes, each)));
}

function erasePastVersions(desk: Desk, episodes: Set<string>): void {
  const suites = listSubjects(desk, 'suite');
  const underReview = waitingItems(desk)
    .flatMap(({ changes }) => changes.filter(({ kind }) => kind === 'suite'))
    .flatMap(({ base, next }) => [textOf(desk, base), textOf(desk, next)]);
  // By text, since two files of the same bytes share them.
  const inUse = new Set([...suites.map((suite) => lastText(desk, suite)), ...underReview]);
  for (const { snapshot } of suites.flatMap((suite) => historyOf(desk, suite))) {
    const text = textOf(desk, snapshot);
    const cases = parsedCases(text).filter((each) => isFrom(episodes, each));
    for (const each of cases) eraseEvaluations(desk, each);
    if (snapshot && cases.length > 0 && !inUse.has(text)) eraseText(desk, snapshot);
  }
}

/** The suites that quote these episodes and are left alone, because they are the only copy of the operator's other cases. */
export function suitesKept(desk: Desk, episodes: Set<string>): string[] {
  // An unsaved suite need not parse.
  const quotes = (text: string): boolean => text !== '' && [...episodes].some((id) => text.includes(id));
  const deleted = listSubjects(desk, 'suite')
    .filter((suite) => !suite.present && quotes(lastText(desk, suite)))
    .map(({ path }) => `the deleted suite ${path}, which a rollback can bring back`);
  const unsaved = listSubjects(desk, 'skill')
    .filter(({ path }) => quotes(unsavedSuite(desk, path)?.text ?? ''))
    .map(({ name }) => `your unsaved changes to the suite of ${name}`);
  return [...deleted, ...unsaved];
}

/** Takes the cases made from these episodes out of their suites and past versions. Says which files keep theirs, and why. */
export function forgetCases(desk: Desk, actor: Actor, episodes: Set<string>): string[] {
  const kept = suitesFrom(desk, episodes).flatMap((quoting) => {
    const removal = attempt(() => (removeCases(desk, actor, quoting), {}));
    return removal.ok ? [] : `${quoting.skill.path}/${quoting.file.path} (${removal.reason.detail})`;
  });
  erasePastVersions(desk, episodes);
  return kept;
}
