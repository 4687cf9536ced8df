import { type Actor, requireOperator } from '../../../shared/actor.ts';
import type { SuiteFile } from '../../../shared/contract/evaluation.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { Case } from '../../../shared/suite.ts';
import type { Subject } from '../../../shared/version.ts';
import { plural } from '../../../shared/words.ts';
import { goneEpisodes } from '../../episodes/quotable.ts';
import { fileAt, withText } from '../../review/changes.ts';
import { innerPath } from '../../review/overlay.ts';
import { approvedSuites, SUITE_PATH } from '../../review/suites.ts';
import type { Desk } from '../../store/desk.ts';
import { findSubject } from '../../versions/subjects.ts';
import { writeHome } from '../../versions/write.ts';
import { requireSuite } from './parse.ts';

/** A case with what its suite gives every case, and the name of its skill. */
export interface SkillCase extends Case {
  skill: string;
}

export function installedSkill(desk: Desk, name: string): Subject {
  const skill = findSubject(desk, name.startsWith('skill:') ? name : `skill:${name}`);
  if (skill.present) return skill;
  throw new Refusal('no_subject', `${skill.name} has been deleted. Roll it back first.`);
}

export function casesIn(text: string, path: string, skill: string): SkillCase[] {
  const suite = requireSuite(text, path);
  return suite.cases.map((each) => ({
    ...each,
    skill,
    folder: each.folder ?? suite.folder,
    files: { ...suite.files, ...each.files },
  }));
}

/** Playing a case quotes it to the model. Leaving it out unasked could pass a proposal that it would have failed. */
export function refuseGoneSessions(desk: Desk, cases: SkillCase[], advice: string, hint?: string): void {
  const episodes = goneEpisodes(
    desk,
    cases.flatMap(({ episode }) => episode ?? []),
  );
  const gone = cases.filter(({ episode }) => episodes.has(episode ?? ''));
  if (gone[0])
    throw new Refusal(
      'session_gone',
      `The suite of ${gone[0].skill} quotes sessions that are gone from Hermes, in ${gone.map(({ name }) => JSON.stringify(name)).join(', ')}. ${advice}`,
      hint,
    );
}

export function approvedCases(desk: Desk, skill: Subject): SkillCase[] {
  const files = approvedSuites(desk, skill);
  const cases = files
    .filter(({ text }) => text !== '')
    .flatMap(({ path, text }) => casesIn(text, `${skill.path}/${path}`, skill.name));
  refuseGoneSessions(
    desk,
    cases,
    'Remove those cases on its Tests tab.',
    `Or run \`reflex-desk suite ${skill.name} --remove-gone\`.`,
  );
  if (cases.length > 0) return cases;
  const none = `${skill.name} has no approved test cases.`;
  if (files.some(({ unreviewed }) => unreviewed))
    throw new Refusal('no_suite', `${none} Its suite is waiting for review in the inbox.`);
  throw new Refusal(
    'no_suite',
    `${none} Add some on its Tests tab.`,
    `Or see \`reflex-desk suite ${skill.name} --suggest\`.`,
  );
}

/** The operator's own save counts as approval. */
export function saveSuite(
  desk: Desk,
  actor: Actor,
  skill: Subject,
  { path, text, base }: Omit<SuiteFile, 'unreviewed'>,
): void {
  requireOperator(actor, 'change a suite');
  if (!SUITE_PATH.test(innerPath(path)))
    throw new Refusal('bad_name', 'A suite is a file like evals/NAME.yaml.');
  if (approvedSuites(desk, skill).some((file) => file.path === path && file.unreviewed))
    throw new Refusal(
      'unreviewed',
      `${path} changed without review. Keep or revert that change in the inbox first.`,
    );
  const { cases } = requireSuite(text, path);
  const change = withText(desk, fileAt(desk, 'suite', `${skill.path}/${path}`), text);
  if (change.next === base) return;
  writeHome(desk, actor, {
    changes: [{ kind: 'suite', path: change.path, base, next: change.next }],
    origin: 'operator',
    action: 'edit_suite',
    reason: `Saved ${path}, with ${plural(cases.length, 'case')}`,
    detail: { skill: skill.name },
  });
}
