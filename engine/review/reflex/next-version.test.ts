import { expect, it } from 'vitest';
import { episode, sh } from '../../../e2e/support/episode.ts';
import { putFile } from '../../../e2e/support/staged-files.ts';
import { type TestInbox, testInbox } from '../../../e2e/support/staging.ts';
import type { Episode } from '../../../shared/episode.ts';
import type { Proposal } from '../../../shared/proposal.ts';
import { branchesOf } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { saveEpisodes } from '../../episodes/save.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { findReflex } from '../../reflexes/registry/reflexes.ts';

const PROMPT = 'Watch the tide gauge.';
const times = (count: number, ...outputs: string[]): string[] =>
  Array.from({ length: count }, () => outputs).flat();
const CALM = times(30, 'level steady');

function listJob({ home }: TestInbox, prompt: string | null): void {
  putFile(
    home,
    'cron/jobs.json',
    JSON.stringify({ jobs: prompt ? [{ id: 'j', name: 'Tide', prompt }] : [] }),
  );
}

/** Runs of the job ten minutes apart, on which the model stayed silent. Gives the changes that then wait. */
async function ran(test: TestInbox, outputs: string[], rest: Partial<Episode> = {}): Promise<Proposal[]> {
  const runs = outputs.map((output) => {
    test.clock.now = new Date(test.clock.now.getTime() + 600_000);
    const job = { kind: 'cron', platform: 'cron', cron_job: 'j', cwd: null } as const;
    return episode(PROMPT, [sh('./tide', output)], {
      ...job,
      at: test.clock.now.toISOString(),
      reply: '[SILENT]',
      ...rest,
    });
  });
  saveEpisodes(test.desk, runs);
  return (await test.waiting()).filter(({ form }) => form === 'change');
}

async function textOf({ api }: TestInbox, { id }: Proposal): Promise<string> {
  return (await api.inbox.diff({ id })).files[0]?.after ?? '';
}
const fileOf = async (test: TestInbox, proposal: Proposal): Promise<ReflexFile> =>
  requireReflex(await textOf(test, proposal), 'It');

async function approvedJob(edit = (yaml: string): string => yaml): Promise<TestInbox> {
  const test = await testInbox();
  listJob(test, PROMPT);
  const [first] = (await ran(test, CALM)) as [Proposal];
  await test.api.inbox.edit({
    id: first.id,
    files: { 'reflexes/tide.yaml': edit(await textOf(test, first)) },
  });
  await test.api.inbox.approve({ id: first.id });
  return test;
}

const wait = ({ clock }: TestInbox, days: number): void =>
  void (clock.now = new Date(clock.now.getTime() + days * DAY_MS));

it("proposes a branch for runs that the reflex keeps handing over, after the operator's own", async () => {
  const test = await approvedJob(
    (yaml) => `# Mine\n${yaml.replace('answer: silent', 'answer: silent\ndescription: Edited')}`,
  );
  const handedOver = { by_reflex: true, api_calls: 1 };
  expect(await ran(test, times(4, 'gauge warming up'), handedOver)).toEqual([]);

  const [version] = (await ran(test, times(8, 'gauge warming up'), handedOver)) as [Proposal];
  expect(version).toMatchObject({ subject: 'tide', summary: expect.stringContaining('12 runs') });
  expect(await textOf(test, version)).toMatch(/^# Mine\n[^]*Edited[^]*gauge warming up/);
  expect(branchesOf(await fileOf(test, version))[0]?.when).toMatchObject({
    tide: { shapes: ['level steady'] },
  });

  await test.api.inbox.approve({ id: version.id });
  expect(findReflex(test.desk, 'tide')).toMatchObject({ version: 2, state: 'shadow' });
  expect(await ran(test, times(12, 'sensor cleaning'))).toEqual([]);
  wait(test, 7);
  expect(await ran(test, [])).toMatchObject([{ subject: 'tide' }]);
});

it('does not propose a rejected branch again, however often its output comes, until there is another', async () => {
  const test = await approvedJob();
  const [version] = (await ran(test, times(12, 'gauge warming up'))) as [Proposal];
  await test.api.inbox.reject({ id: version.id, reason: 'I want to hear of it' });
  wait(test, 8);
  expect(await ran(test, times(12, 'gauge warming up'))).toEqual([]);
  const [next] = (await ran(test, times(12, 'sensor cleaning'))) as [Proposal];
  expect(await textOf(test, next)).toContain('sensor cleaning');
  expect(await textOf(test, next)).not.toContain('warming');
});

it('proposes nothing for runs that failed', async () => {
  const test = await approvedJob();
  expect(await ran(test, times(12, 'gauge warming up'), { reply: null, ending: 'no_reply' })).toEqual([]);
});

it('after an edit of the prompt, proposes the file learned again, with the chosen folder; and drops it with the job', async () => {
  const test = await approvedJob((yaml) => yaml.replace(/cwd: .*/, 'cwd: /srv/pier'));
  const request = 'Watch the tide gauge closely.';
  listJob(test, request);
  const [version] = (await ran(test, CALM, { request })) as [Proposal];
  expect(await fileOf(test, version)).toMatchObject({
    name: 'tide',
    when: { requests: [request], scope: { cwd: '/srv/pier', cron_job: 'j' } },
  });
  listJob(test, null);
  expect(await ran(test, [])).toEqual([]);
});
