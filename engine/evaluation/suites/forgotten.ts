import { isSeq, parseDocument } from 'yaml';
import type { Actor } from '../../../shared/actor.ts';
import type { SuiteFile } from '../../../shared/contract/evaluation.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { Case } from '../../../shared/suite.ts';
import type { Subject } from '../../../shared/version.ts';
import { attempt } from '../../reflexes/stepping/attempt.ts';
import { approvedSuites } from '../../review/suites.ts';
import { unreviewedItems } from '../../review/unreviewed.ts';
import type { Desk } from '../../store/desk.ts';
import { eraseText } from '../../versions/erasure.ts';
import { historyOf } from '../../versions/history.ts';
import { snapshotText } from '../../versions/snapshots.ts';
import { listSubjects } from '../../versions/subjects.ts';
import { saveSuite } from './approved.ts';
import { parseSuite } from './parse.ts';

function casesIn(text: string): Case[] {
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
  return listSubjects(desk, 'skill').flatMap((skill) =>
    approvedSuites(desk, skill).flatMap((file) => {
      const cases = casesIn(file.text).filter((each) => isFrom(episodes, each));
      return cases.length > 0 ? { skill, file, cases } : [];
    }),
  );
}

function removeCases(desk: Desk, actor: Actor, { skill, file, cases }: Quoting): void {
  const names = cases.map(({ name }) => name);
  const [all, document] = [casesIn(file.text), parseDocument(file.text)];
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
  // An evaluation holds each case's calls and replies.
  const ranThem = `FROM evaluations WHERE skill = @skill AND EXISTS (
    SELECT 1 FROM json_each(evaluation, '$.cases') WHERE value ->> 'name' IN (SELECT value FROM json_each(@names)))`;
  for (const sql of [`DELETE FROM jobs WHERE id IN (SELECT job_id ${ranThem})`, `DELETE ${ranThem}`])
    desk.store.sql(sql).run({ skill: skill.name, names: JSON.stringify(names) });
}

function erasePastVersions(desk: Desk, episodes: Set<string>): void {
  const suites = listSubjects(desk, 'suite');
  const underReview = unreviewedItems(desk).flatMap(({ changes }) =>
    changes.flatMap(({ base, next }) => [base, next]),
  );
  const textOf = (snapshot: string | null): string => {
    const read = attempt(() => ({ text: snapshotText(desk, snapshot) ?? '' }));
    return read.ok ? read.text : '';
  };
  // By text, since two files of the same bytes share them.
  const inUse = new Set([...suites.map(({ snapshot }) => snapshot), ...underReview].map(textOf));
  for (const { snapshot } of suites.flatMap((suite) => historyOf(desk, suite))) {
    const text = textOf(snapshot);
    if (snapshot && !inUse.has(text) && casesIn(text).some((each) => isFrom(episodes, each)))
      eraseText(desk, snapshot);
  }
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
