import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { refuseSkillWrite } from './skill-guard.ts';

const SKILL = '../home/skills/time';

function isTurnedAway(tool: string, args: Record<string, unknown>): boolean {
  const { desk, home, work } = testDesk();
  mkdirSync(join(home, 'skills', 'time'));
  symlinkSync(join(home, 'skills', 'time'), join(work, 'shortcut'));
  return refuseSkillWrite(desk, { tool, args }, work) !== null;
}

it.each([
  `echo more >> ${SKILL}/SKILL.md`,
  `cd ${SKILL} && sed -i s/a/b/ SKILL.md`,
  'rm -rf "$HERMES_HOME/skills/time"',
  `cp notes.md ${SKILL}/`,
  `cat notes.md | tee shortcut/SKILL.md`,
  `bash -c 'mv ${SKILL} old'`,
])('the command %s is turned away', (command) => {
  expect(isTurnedAway('terminal', { command })).toBe(true);
});

it.each([
  `cat ${SKILL}/SKILL.md > copy.md`,
  `cp ${SKILL}/templates/a.txt .`,
  `python3 ${SKILL}/scripts/write_report.py out.md 2>&1`,
  `cd ${SKILL} && ./scripts/save.sh today`,
  'touch ../home/skills-notes.txt',
])('the command %s, which changes no skill, goes ahead', (command) => {
  expect(isTurnedAway('terminal', { command })).toBe(false);
});

it('the file tools are turned away from skills alone', () => {
  expect(isTurnedAway('write_file', { path: `${SKILL}/new.md` })).toBe(true);
  expect(
    isTurnedAway('patch', { mode: 'patch', patch: `*** Begin Patch\n*** Update File: ${SKILL}/SKILL.md\n` }),
  ).toBe(true);
  expect(isTurnedAway('write_file', { path: 'skills/time/SKILL.md' })).toBe(false);
});
