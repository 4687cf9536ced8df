import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DEPLOY_SUITE } from '../../../e2e/support/deploy-site.ts';
import { AGENT, testDesk } from '../../../e2e/support/desk.ts';
import { FIRST_SUITE } from '../../../shared/suite.ts';
import { directClient } from '../../api/client.ts';
import { approvedCases, installedSkill } from './approved.ts';
import { parseSuite, requireSuite } from './parse.ts';

const withCase = (fields: string): string =>
  `format: 1\ncases:\n  - name: a\n    request: b\n    ${fields}\n`;
const FILE = { skill: 'deploy-site', path: FIRST_SUITE, text: DEPLOY_SUITE, base: null };

describe('a suite file', () => {
  it.each([
    [withCase('expect: {}'), 'line 5: A case must expect something'],
    [withCase('expect: {output_has: x}'), '"output_has" is not a field here'],
    [withCase("expect: {output_matches: '(?=x)'}"), 'Not an RE2 pattern'],
    [withCase('expect: {files: {../x: true}}'), 'inside the work folder'],
    [withCase('expect: {max_errors: 0}\n    files: {/etc/x: y}'), 'inside the work folder'],
    [`${DEPLOY_SUITE}  - {name: deploys, request: x, expect: {max_errors: 0}}`, 'Another case is named'],
    [`cases: ${'['.repeat(50)}`, 'nests more than'],
    [`a: &a [x]\nb: [${'*a,'.repeat(60)}]`, 'aliases'],
    ['#'.repeat(300_000), 'larger than'],
  ])('is refused with its cause (%#)', (text, cause) => {
    expect(() => requireSuite(text, 'cases.yaml')).toThrow(cause);
  });

  it('is read or refused, whatever is typed into it', () => {
    fc.assert(
      fc.property(fc.nat(DEPLOY_SUITE.length), fc.string(), (at, typed) => {
        const parsed = parseSuite(DEPLOY_SUITE.slice(0, at) + typed + DEPLOY_SUITE.slice(at));
        expect(parsed.ok ? parsed.file.format : Math.sign(parsed.errors.length)).toBe(1);
      }),
    );
  });
});

describe("a skill's suite", { timeout: 60_000 }, () => {
  it('is suggested from history, failures first, for every skill, and nothing is saved', async () => {
    const { api, home } = testDesk('v0.19.0');
    await api.app.refresh();
    const drafted = new Map<string, ReturnType<typeof requireSuite>['cases']>();
    for (const { name, path } of await api.evaluation.skills()) {
      drafted.set(name, requireSuite((await api.evaluation.draftSuite({ skill: path })).text, name).cases);
      expect(existsSync(join(home, path, 'evals'))).toBe(false);
    }
    const [first] = drafted.get('deploy-site') ?? [];
    expect((await api.outcomes.timeline({ id: first?.episode ?? '' })).outcome.outcome).toBe('failure');
    expect(first?.expect.max_errors).toBe(0);
    expect([...drafted.values()].flat().some((each) => each.expect.skill_loaded === false)).toBe(true);
  });

  it('is changed only by the operator, and an edit on disk counts once the operator keeps it', async () => {
    const { api, desk, home } = testDesk('v0.19.0');
    await api.app.refresh();
    await expect(directClient(desk, AGENT).evaluation.saveSuite(FILE)).rejects.toThrow('Only the operator');
    await api.evaluation.saveSuite(FILE);
    const skill = installedSkill(desk, 'deploy-site');
    writeFileSync(join(home, skill.path, FIRST_SUITE), withCase('expect: {max_errors: 9}'));
    writeFileSync(join(home, skill.path, 'evals/more.yaml'), withCase('expect: {max_errors: 9}'));
    await api.app.refresh();
    expect(approvedCases(desk, skill)).toHaveLength(3);

    const [changed] = await api.evaluation.suites({ skill: 'deploy-site' });
    await api.inbox.approve({ id: changed?.unreviewed ?? '' });
    expect(approvedCases(desk, skill).map(({ name }) => name)).toEqual(['a']);
  });

  it('cannot be run without cases, Hermes or a model, and each is said', async () => {
    const { api, home } = testDesk('v0.19.0');
    onTestFinished(() => void vi.unstubAllEnvs());
    await api.app.refresh();
    const estimate = () => api.evaluation.estimate({ kind: 'evaluate', id: 'deploy-site' });
    await expect(estimate()).rejects.toThrow('no approved test cases');
    await api.evaluation.saveSuite(FILE);
    vi.stubEnv('REFLEX_DESK_HERMES', join(home, 'hermes'));
    await expect(estimate()).rejects.toThrow('Hermes was not found');
    for (const name of ['hermes', 'python', 'python.exe', 'config.yaml']) writeFileSync(join(home, name), '');
    await expect(estimate()).rejects.toThrow('names no model');
  });
});
