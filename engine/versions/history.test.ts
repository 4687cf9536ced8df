import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { installedSkills } from './installed.ts';
import { rollback } from './rollback.ts';
import { scanHome } from './scan.ts';
import { findSubject } from './subjects.ts';

test('an edit on disk is a version that can be undone', () => {
  const { desk, home } = testDesk('v0.19.0');
  expect(scanHome(desk)).toEqual([]);
  expect(installedSkills(desk)).toHaveLength(12);
  const file = join(home, 'skills/web/deploy-site/SKILL.md');
  const text = readFileSync(file, 'utf8');
  appendFileSync(file, 'more');
  expect(
    rollback(desk, OPERATOR, findSubject(desk, 'deploy-site'), { reason: 'no' }).versions[0]?.version,
  ).toBe(3);
  expect(readFileSync(file, 'utf8')).toBe(text);
});
