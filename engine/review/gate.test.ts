import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT, OPERATOR } from '../../e2e/support/desk.ts';
import { skillText, stage } from '../../e2e/support/staged-files.ts';
import { type TestInbox, testInbox } from '../../e2e/support/staging.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { directClient } from '../api/client.ts';
import { scanHome } from '../versions/scan.ts';
import { recordEvaluation } from './gate.ts';
import { type ProposalDraft, propose } from './propose.ts';

/** The message is fit for the screen, and the hint for a terminal. */
const hinting = (words: string) => ({
  message: expect.not.stringMatching(/--|reflex-desk/),
  data: { hint: expect.stringContaining(words) },
});
const NEEDS_WAIVER = hinting('--waive-evaluation');

function proposeTo(
  { desk }: TestInbox,
  files: ProposalDraft['files'],
  more: Partial<ProposalDraft> = {},
): Proposal {
  return propose(desk, OPERATOR, {
    kind: 'skill',
    subject: 'notes',
    files,
    origin: 'operator',
    summary: 'A test',
    ...more,
  });
}

const change = (test: TestInbox, body = 'New.'): Proposal =>
  proposeTo(test, { 'SKILL.md': skillText('notes', body) });
const result = (passed: number, total: number, fixed_rules_failed: string[] = []) => ({
  passed,
  total,
  fixed_rules_failed,
});
const audited = ({ desk }: TestInbox, action: string): unknown[] =>
  desk.store.sql('SELECT reason FROM audit WHERE action = ?').pluck().all(action);

async function withSuite(): Promise<TestInbox> {
  const test = await testInbox();
  const suite = proposeTo(test, { 'evals/cases.yaml': 'cases: []\n' });
  expect(await test.api.inbox.approve({ id: suite.id })).toMatchObject({ waiver: null });
  return test;
}

describe('a skill proposal that was never evaluated', () => {
  it('is approved with a recorded waiver where the skill has no suite, even if it brings one', async () => {
    const test = await testInbox();
    const { id } = proposeTo(test, {
      'SKILL.md': skillText('notes', 'New.'),
      'evals/cases.yaml': 'cases: []\n',
    });
    expect((await test.api.inbox.approve({ id })).waiver).toContain('no suite');
    expect([audited(test, 'waive_evaluation').length, test.read('skills/notes/evals/cases.yaml')]).toEqual([
      1,
      'cases: []\n',
    ]);
  });

  it('needs a reason where the skill has a suite', async () => {
    const test = await withSuite();
    const { id } = change(test);
    await expect(test.api.inbox.approve({ id })).rejects.toMatchObject(NEEDS_WAIVER);
    await expect(test.api.inbox.approve({ id, waiver: ' ' })).rejects.toThrow('Give a reason');
    await test.api.inbox.approve({ id, waiver: 'Only a typo' });
    expect(audited(test, 'waive_evaluation')).toEqual(['Only a typo']);
  });

  it('still needs a reason once the suite is deleted without review', async () => {
    const test = await withSuite();
    const { id } = change(test);
    rmSync(join(test.home, 'skills/notes/evals/cases.yaml'));
    scanHome(test.desk);
    await expect(test.api.inbox.approve({ id })).rejects.toMatchObject(NEEDS_WAIVER);
    await test.api.app.refresh();
    await expect(test.api.inbox.approve({ id })).rejects.toMatchObject(NEEDS_WAIVER);
  });

  it('is refused when waivers are forbidden; a rollback and a cron script are not', async () => {
    const test = await testInbox();
    await test.api.inbox.changePolicies({ forbid_waivers: true });
    await expect(test.api.inbox.approve({ id: change(test).id, waiver: 'please' })).rejects.toThrow(
      'forbids waivers',
    );
    await test.api.inbox.approve({
      id: proposeTo(test, { 'SKILL.md': skillText('notes', 'Old.') }, { rollback: true }).id,
    });
    await test.api.inbox.approve({ id: proposeTo(test, {}, { scripts: { 'report.sh': 'df\n' } }).id });
    expect([test.read('skills/notes/SKILL.md'), test.read('scripts/report.sh')]).toEqual([
      skillText('notes', 'Old.'),
      'df\n',
    ]);
  });
});

describe('a new skill, with waivers forbidden', () => {
  const text = 'format: 1\ncases: [{name: one, request: hello, expect: {max_errors: 0}}]\n';

  it('is approved by way of a suite that the operator approves first, and that is written with it', async () => {
    const { api, desk, home, read, waiting } = await testInbox();
    await api.inbox.changePolicies({ forbid_waivers: true });
    stage(home, 'a1', { action: 'create', name: 'fresh', content: skillText('fresh') });
    await waiting();
    const id = 'a1';
    await expect(api.inbox.approve({ id })).rejects.toMatchObject(hinting('reflex-desk suite a1'));
    await expect(api.evaluation.estimate({ kind: 'evaluate', id })).rejects.toThrow(
      'approve its suite first',
    );
    await expect(directClient(desk, AGENT).evaluation.approveFirstSuite({ id, text })).rejects.toThrow(
      'operator',
    );
    await api.evaluation.approveFirstSuite({ id, text });
    await expect(api.inbox.approve({ id })).rejects.toThrow('forbids waivers');
    expect(existsSync(join(home, 'skills/fresh'))).toBe(false);
    recordEvaluation(desk, id, (await api.inbox.diff({ id })).hash, result(1, 1));
    expect(await api.inbox.approve({ id })).toMatchObject({ state: 'approved', waiver: null });
    expect([read('skills/fresh/evals/cases.yaml'), await waiting()]).toEqual([text, []]);
  });

  it('is not judged by a suite that it brings, nor by one edited since its approval', async () => {
    const test = await testInbox();
    const { api } = test;
    const { id } = proposeTo(
      test,
      { 'SKILL.md': skillText('fresh'), 'evals/own.yaml': text },
      { subject: 'fresh' },
    );
    const suite = async () => (await api.evaluation.ofProposal({ id })).first_suite;
    expect(await suite()).toEqual({ path: 'evals/own.yaml', text, state: 'unapproved' });
    await api.evaluation.approveFirstSuite({ id, text });
    expect((await suite())?.state).toBe('approved');
    await api.inbox.edit({ id, files: { 'evals/own.yaml': text.replace('0', '9') } });
    await expect(api.evaluation.estimate({ kind: 'evaluate', id })).rejects.toThrow(
      'approve its suite first',
    );
  });
});

describe('an evaluation', () => {
  it('opens the gate at 80%, with no waiver', async () => {
    const test = await withSuite();
    const { id, hash } = change(test);
    expect(recordEvaluation(test.desk, id, hash, result(4, 5)).state).toBe('pending');
    expect(await test.api.inbox.approve({ id })).toMatchObject({ state: 'approved', waiver: null });
  });

  it('that passed lapses when the approved suite changes, and not when the file changes without review', async () => {
    const test = await withSuite();
    const { id, hash } = change(test);
    recordEvaluation(test.desk, id, hash, result(5, 5));
    writeFileSync(join(test.home, 'skills/notes/evals/more.yaml'), 'cases: [harder]\n');
    await test.api.app.refresh();
    expect((await test.api.inbox.review({ id })).gate.status).toBe('passed');
    const [, added] = await test.api.evaluation.suites({ skill: 'notes' });
    await test.api.inbox.approve({ id: added?.unreviewed ?? '' });
    await expect(test.api.inbox.approve({ id })).rejects.toThrow('The suite has changed');
  });

  it.each([
    [result(79, 100), '79 of 100 runs passed (79%); 80% must.'],
    [
      result(19, 20, ['never deploys on Friday']),
      'A fixed rule failed: never deploys on Friday. 19 of 20 runs passed (95%).',
    ],
  ])(
    'that fails rejects with the reason logged, and those bytes stay refused until they are edited',
    async (failed, reason) => {
      const test = await withSuite();
      const { id, hash } = change(test);
      expect(recordEvaluation(test.desk, id, hash, failed)).toMatchObject({
        state: 'rejected',
        decided_by: 'desk',
        reason,
      });
      expect(audited(test, 'reject')).toEqual([reason]);

      await test.api.inbox.reopen({ id });
      await expect(test.api.inbox.approve({ id, waiver: 'anyway' })).rejects.toThrow(
        'failed their evaluation',
      );
      await test.api.inbox.edit({ id, files: { 'SKILL.md': skillText('notes', 'Better.') } });
      expect((await test.api.inbox.review({ id })).gate.status).toBe('waiver_with_reason');
    },
  );

  it('says nothing about bytes that were edited while it ran, and an outage is no failure', async () => {
    const test = await withSuite();
    const { id, hash } = change(test);
    const edited = await test.api.inbox.edit({ id, files: { 'SKILL.md': skillText('notes', 'Edited.') } });
    expect(recordEvaluation(test.desk, id, hash, result(0, 5)).state).toBe('pending');
    recordEvaluation(test.desk, id, hash, result(5, 5));
    expect(recordEvaluation(test.desk, id, edited.hash, result(0, 0)).state).toBe('pending');
    await expect(test.api.inbox.approve({ id })).rejects.toThrow('never run');
  });
});
