import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { type TestInbox, testInbox } from '../../e2e/support/staging.ts';
import { propose } from './propose.ts';

const CONFIG =
  '# Mine\nmodel: small  # cheap\n\nskills:\n  # none yet\n  disabled: []\n\nmemory:\n  write_approval: true\n';
const PATCH = { action: 'patch', name: 'notes', old_string: 'First', new_string: 'One' };

function pass({ clock }: TestInbox, hours: number): void {
  clock.now = new Date(clock.now.getTime() + hours * 3_600_000);
}

const alerts = async ({ api }: TestInbox): Promise<string[]> =>
  (await api.app.alerts()).map(({ alert_type }) => alert_type);

describe('the guard', () => {
  it("switches Hermes's write approval on without touching another line, and off only where it switched it on", async () => {
    const { api, home, read } = await testInbox();
    putFile(home, 'config.yaml', CONFIG);
    expect(await api.inbox.guard()).toMatchObject({ on: false });
    expect(await api.inbox.switchGuard({ on: true })).toMatchObject({
      on: true,
      write_approval: { skills: true, memory: true },
    });
    expect(read('config.yaml')).toBe(CONFIG.replace('[]\n', '[]\n  write_approval: true\n'));
    expect(await api.inbox.switchGuard({ on: false })).toMatchObject({
      on: false,
      write_approval: { skills: false, memory: true },
    });
  });

  it.each([
    ['neither section', 'model:\n  api_key: sk-mine\n'],
    ['no last line end', '\uFEFFmodel: small\r\n# The end'],
    [
      'the keys, spelt otherwise',
      'skills:\n  write_approval: off # for now\nmemory: {write_approval: "no"}\n',
    ],
    ['empty sections', 'skills:\nmemory: ~\n'],
    ['one line', '{model: small}'],
    ['no file', null],
  ])(
    'gives a config.yaml with %s the bytes that it had, whatever was switched between',
    async (_, config) => {
      const { api, home, read } = await testInbox();
      if (config !== null) putFile(home, 'config.yaml', config);
      for (const memory of [[], [false, true], [false]]) {
        expect((await api.inbox.switchGuard({ on: true })).write_approval.skills).toBe(true);
        for (const stage_memory of memory) await api.inbox.changePolicies({ stage_memory });
        await api.inbox.switchGuard({ on: false });
        expect(existsSync(join(home, 'config.yaml')) ? read('config.yaml') : null).toBe(config);
      }
    },
  );

  it.each(['model: small\n', 'model: small\nskills:\n  disabled: []\nmemory:\n  write_approval: false\n'])(
    'takes only its own lines out of %j when that was edited meanwhile',
    async (config) => {
      const { api, home, read } = await testInbox();
      putFile(home, 'config.yaml', config);
      await api.inbox.switchGuard({ on: true });
      const edited = (text: string): string => `${text.replace('small', 'large')}timezone: UTC\n`;
      putFile(home, 'config.yaml', edited(read('config.yaml')));
      await api.inbox.switchGuard({ on: false });
      expect(read('config.yaml')).toBe(edited(config));
    },
  );

  it('leaves memory alone when told to, and keeps config.yaml private when it has to create it', async () => {
    const { api, home } = await testInbox();
    await api.inbox.switchGuard({ on: true });
    expect((await api.inbox.changePolicies({ stage_memory: false })).write_approval).toEqual({
      skills: true,
      memory: false,
    });
    expect(statSync(join(home, 'config.yaml')).mode & 0o777).toBe(0o600);
  });

  it('stays off, and says why, when config.yaml is broken', async () => {
    const { api, home, read } = await testInbox();
    putFile(home, 'config.yaml', 'skills: [');
    await expect(api.inbox.switchGuard({ on: true })).rejects.toThrow('config.yaml: Not valid YAML');
    expect([(await api.inbox.guard()).on, read('config.yaml')]).toEqual([false, 'skills: [']);
  });

  it('expires a staged change a day after showing it, unapplied, and it can be reopened and approved', async () => {
    const test = await testInbox();
    const { api, desk, home, read, find } = test;
    await api.inbox.switchGuard({ on: true });
    stage(home, 'a1', PATCH);
    propose(desk, OPERATOR, {
      id: 'mine',
      kind: 'skill',
      subject: 'new',
      files: { 'SKILL.md': skillText('new') },
      origin: 'operator',
      summary: '',
    });
    await api.app.refresh();
    pass(test, 100);
    expect((await find('a1'))?.state).toBe('pending');
    pass(test, 23);
    expect([(await find('a1'))?.state, await alerts(test)]).toEqual(['pending', ['proposal_expiring']]);
    pass(test, 1);
    expect([(await find('a1'))?.state, (await find('mine'))?.state, await alerts(test)]).toEqual([
      'expired',
      'pending',
      ['proposal_expired'],
    ]);
    expect([read('skills/notes/SKILL.md'), existsSync(join(home, 'pending/skills/a1.json'))]).toEqual([
      skillText('notes'),
      false,
    ]);

    await api.inbox.reopen({ id: 'a1' });
    expect((await find('a1'))?.state).toBe('pending');
    await api.inbox.approve({ id: 'a1' });
    expect(read('skills/notes/SKILL.md')).toContain('1. One.');
  });

  it('only suggests expiry while it is off, and follows its settings when on', async () => {
    const test = await testInbox();
    stage(test.home, 'a1', PATCH);
    await test.waiting();
    pass(test, 30);
    expect([(await test.find('a1'))?.state, await alerts(test)]).toEqual(['pending', ['expiry_suggested']]);
    await test.api.inbox.changePolicies({ expire_after_hours: 48 });
    await test.api.inbox.switchGuard({ on: true });
    expect([(await test.find('a1'))?.state, await alerts(test)]).toEqual(['pending', []]);
  });
});
