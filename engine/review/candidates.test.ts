import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import { type TestInbox, testInbox } from '../../e2e/support/staging.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { findReflex, listReflexes } from '../reflexes/registry/reflexes.ts';

async function ask(
  { desk, clock, waiting }: TestInbox,
  phrasing: string,
  customers: string[],
): ReturnType<TestInbox['waiting']> {
  for (const customer of customers) {
    const at = clock.now.toISOString();
    const steps = [sh(`bin/balance ${customer}`, `${customer} owes 12`)];
    saveEpisodes(desk, [
      episode(phrasing.replace('%', customer), steps, {
        id: at,
        session_id: at,
        at,
        reply: `${customer} owes 12`,
      }),
    ]);
    clock.now = new Date(clock.now.getTime() + 3_600_000);
  }
  return waiting();
}

const CUSTOMERS = ['acme', 'borel', 'cato', 'dunn'];

describe('a candidate in the inbox', () => {
  it('has its own id, and goes to shadow; an edited second version can be rolled back to the first', async () => {
    const { api, desk, home } = testDesk('v0.19.0');
    await api.app.refresh();
    const candidates = await api.candidates.list();
    const proposals = (await api.inbox.list({})).filter(({ kind }) => kind === 'reflex');
    expect(proposals.map(({ id }) => id)).toEqual(candidates.map(({ id }) => id));

    const { id, subject, hash } = proposals.find(({ skill }) => skill === 'morning-brief') ?? {
      id: '',
      subject: '',
      hash: '',
    };
    const first = (await api.inbox.diff({ id })).files[0]?.after ?? '';
    await api.inbox.approve({ id, expect: hash });
    const { path, ...reflex } = findReflex(desk, subject);
    expect([reflex, readFileSync(join(home, path), 'utf8')]).toMatchObject([
      { state: 'shadow', approved_by: 'operator:op' },
      first,
    ]);

    const second = await api.inbox.startEdit({ subject: `reflex:${subject}` });
    await expect(api.inbox.approve({ id: second.id })).rejects.toThrow('changes nothing');
    await api.inbox.edit({ id: second.id, files: { [`reflexes/${subject}.yaml`]: `${first}steps: 1\n` } });
    await expect(api.inbox.approve({ id: second.id })).rejects.toThrow('Line ');
    await api.inbox.edit({ id: second.id, files: { [`reflexes/${subject}.yaml`]: `# Mine\n${first}` } });
    await api.inbox.approve({ id: second.id });
    await api.versions.rollback({ subject: `reflex:${subject}`, reason: 'The first was fine' });
    expect(readFileSync(join(home, path), 'utf8')).toBe(first);
  });

  it('keeps the bytes that the operator opened while its evidence grows, and offers the new phrasing after approval', async () => {
    const test = await testInbox();
    const id = (await ask(test, 'show the balance of %', CUSTOMERS))[0]?.id ?? '';
    const { hash, files } = await test.api.inbox.diff({ id });
    expect(files).toMatchObject([{ path: expect.stringMatching(/^reflexes\/[^/]+\.yaml$/), before: null }]);
    expect(await ask(test, 'what does % owe us', CUSTOMERS)).toMatchObject([{ id, hash }]);
    expect((await test.api.inbox.review({ id })).evidence.episodes).toHaveLength(8);

    await test.api.inbox.approve({ id });
    const [next] = await test.waiting();
    const [file] = (await test.api.inbox.diff({ id: next?.id ?? '' })).files;
    expect([file?.before?.includes('owe us'), file?.after?.includes('owe us')]).toEqual([false, true]);
  });

  it('stays rejected through more of the same, and returns when its evidence changes', async () => {
    const test = await testInbox();
    const id = (await ask(test, 'show the balance of %', CUSTOMERS))[0]?.id ?? '';
    await test.api.inbox.reject({ id, reason: 'Not worth it' });
    expect(await ask(test, 'show the balance of %', ['acme'])).toEqual([]);
    expect(await ask(test, 'what does % owe us', CUSTOMERS)).toMatchObject([{ id, state: 'pending' }]);
  });

  it('never expires, and undoing its approval takes the reflex and its small skill away again', async () => {
    const test = await testInbox();
    await test.api.inbox.switchGuard({ on: true });
    const id = (await ask(test, 'show the balance of %', CUSTOMERS))[0]?.id ?? '';
    test.clock.now = new Date(test.clock.now.getTime() + 72 * 3_600_000);
    await test.waiting();
    await test.api.inbox.approve({ id });
    await test.api.inbox.undo({ id });
    expect([listReflexes(test.desk), await test.waiting()]).toMatchObject([[], [{ id, state: 'pending' }]]);
    await test.api.inbox.approve({ id });
    expect(listReflexes(test.desk)).toMatchObject([{ state: 'shadow' }]);
  });
});

describe('a candidate that fails its back-test', () => {
  it('is listed, but needs nobody until the operator edits it', async () => {
    const { api, desk } = testDesk();
    const feed = (pet: string, command = `./feeder "${pet}"`) => episode(`feed ${pet}`, [sh(command, 'fed')]);
    saveEpisodes(
      desk,
      ['Rex', 'Tom Cat', 'Polly', 'Nemo'].map((pet) => feed(pet)),
    );
    await api.app.refresh();
    expect(await api.inbox.counts()).toMatchObject({ waiting: 1, reflex: 1 });

    saveEpisodes(desk, [feed('Polly', './sourdough'), feed('Dory')]);
    await api.app.refresh();
    expect(await api.inbox.counts()).toMatchObject({ waiting: 0, reflex: 0 });
    const proposals = await api.inbox.list({});
    expect(proposals).toMatchObject([{ state: 'pending', backtest_failed: true }]);

    const id = proposals[0]?.id ?? '';
    const [file] = (await api.inbox.diff({ id })).files;
    const edited = await api.inbox.edit({ id, files: { [file?.path ?? '']: `# Mine\n${file?.after}` } });
    expect([edited.backtest_failed, (await api.inbox.counts()).reflex]).toEqual([false, 1]);
  });
});
