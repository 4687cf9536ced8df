import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import { putFile, skillText } from '../../e2e/support/staged-files.ts';
import { type TestInbox, testInbox } from '../../e2e/support/staging.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { skillTextHash } from '../episodes/skill-texts.ts';
import { isClearlyWorse } from './clearly-worse.ts';

const NOTES = 'skills/notes/SKILL.md';
const [GOOD, BAD] = [skillText('notes'), skillText('notes', 'Run the wrong thing.\n')];

async function use({ api, desk, clock, read }: TestInbox, times: number, works: boolean): Promise<void> {
  for (let count = 0; count < times; count++) {
    clock.now = new Date(clock.now.getTime() + 3_600_000);
    const at = clock.now.toISOString();
    const step = works ? sh('bin/notes', 'saved') : sh('bin/notes --old', 'error: unknown option --old', 2);
    saveEpisodes(desk, [
      episode('save my notes', [step], {
        id: at,
        session_id: at,
        at,
        skills: [{ name: 'notes', via: 'slash', text_hash: skillTextHash(read(NOTES)) }],
        reply: works ? 'Saved.' : 'That failed, and I could not save the notes.',
      }),
    ]);
  }
  clock.now = new Date(clock.now.getTime() + 3_600_000);
  await api.app.refresh();
}

const skillProposals = async (test: TestInbox) =>
  (await test.waiting()).filter(({ kind }) => kind === 'skill');

async function madeWorse(guarded: boolean): Promise<TestInbox> {
  const test = await testInbox();
  await test.api.inbox.switchGuard({ on: guarded });
  await use(test, 8, true);
  putFile(test.home, NOTES, BAD);
  await test.api.inbox.approve({ id: (await skillProposals(test))[0]?.id ?? '' });
  await use(test, 3, false);
  expect([test.read(NOTES), await skillProposals(test)]).toEqual([BAD, []]);
  await use(test, 1, false);
  return test;
}

describe('a version whose record is clearly worse than the one before', () => {
  it('is rolled back by the guard, the operator is told, and an undo of that stands', async () => {
    const test = await madeWorse(true);
    expect(test.read(NOTES)).toBe(GOOD);
    const told = (await test.api.app.alerts()).find(({ alert_type }) => alert_type === 'rolled_back');
    expect(told?.message).toContain('failed 4 of 4 uses; the one before failed 0 of 8');

    await test.api.versions.rollback({ subject: 'notes', reason: 'The fault was elsewhere' });
    await use(test, 2, false);
    expect(test.read(NOTES)).toBe(BAD);
  });

  it('gets only a suggestion without the guard, and a rejected one is not overruled later', async () => {
    const test = await madeWorse(false);
    const [suggestion] = await skillProposals(test);
    expect([test.read(NOTES), suggestion]).toMatchObject([
      BAD,
      { form: 'rollback', summary: 'Roll back to version 1' },
    ]);
    await test.api.inbox.reject({ id: suggestion?.id ?? '', reason: 'The server was down' });
    await test.api.inbox.switchGuard({ on: true });
    await use(test, 1, false);
    expect([test.read(NOTES), await skillProposals(test)]).toEqual([BAD, []]);
  });

  it('is never one that does at least as well', () => {
    const count = fc.nat(200);
    fc.assert(
      fc.property(count, count, count, count, (a, b, c, d) => {
        fc.pre(a * (c + d) >= c * (a + b));
        return !isClearlyWorse(
          { success_count: a, failure_count: b },
          { success_count: c, failure_count: d },
          2,
        );
      }),
    );
  });
});

describe('a SKILL.md that only transcripts hold', () => {
  it('comes back though the skill was deleted before the desk first looked', async () => {
    const { api, home } = testDesk('v0.19.0');
    const text = readFileSync(join(home, 'skills/ops/morning-brief/SKILL.md'), 'utf8');
    rmSync(join(home, 'skills/ops'), { recursive: true });
    await api.app.refresh();
    await api.inbox.approve({ id: (await api.inbox.recover({ skill: 'morning-brief' })).id });
    expect(readFileSync(join(home, 'skills/morning-brief/SKILL.md'), 'utf8')).toBe(text);
  });

  it('repairs a worse version on day one, by a proposal even under the guard', async () => {
    const { api, home } = testDesk('v0.19.0');
    const file = join(home, 'skills/web/deploy-site/SKILL.md');
    const broken = readFileSync(file, 'utf8');
    await api.inbox.switchGuard({ on: true });
    await api.app.refresh();
    const recovered = (await api.inbox.list({})).filter(({ origin }) => origin === 'recovered');
    expect([recovered, readFileSync(file, 'utf8')]).toMatchObject([
      [{ kind: 'skill', subject: 'deploy-site' }],
      broken,
    ]);
    const id = recovered[0]?.id ?? '';
    expect((await api.inbox.recover({ skill: 'deploy-site' })).id).toBe(id);

    const { files } = await api.inbox.diff({ id });
    expect(await api.inbox.approve({ id })).toMatchObject({ waiver: null });
    expect(files).toEqual([{ path: 'SKILL.md', before: broken, after: readFileSync(file, 'utf8') }]);
    await api.app.refresh();
    const { versions } = await api.versions.history({ subject: 'deploy-site' });
    expect(versions.map(({ origin }) => origin)).toEqual(['first_seen', 'recovered']);
  });
});
