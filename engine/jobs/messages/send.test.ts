import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AGENT, OPERATOR, testDesk } from '../../../e2e/support/desk.ts';
import { directClient } from '../../api/client.ts';
import { inertText } from '../../hermes/send.ts';
import { jobLosses } from '../../review/jobs/unreviewed.ts';
import { openDesk } from '../../store/desk.ts';
import { sendDueMessages } from './send.ts';
import { lookTimer } from './watch.ts';

const HERMES = `#!/bin/sh
if [ -e "$HERMES_HOME/down" ]; then printf '{\\n  "error": "502 for token=s3cr3t-Tok3n-value"\\n}\\n'; exit 1; fi
{ echo "$@"; cat; echo; echo ===; } >> "$HERMES_HOME/sent"
printf 'a plugin prints\\n{\\n  "success": true\\n}\\n'`;

/** A daily script job, and a stand-in for Hermes's command. e2e/hermes has the real one. */
function watched() {
  const made = testDesk();
  const { home, root, desk, clock, api } = made;
  writeFileSync(join(root, 'hermes'), HERMES, { mode: 0o755 });
  vi.stubEnv('REFLEX_DESK_HERMES', join(root, 'hermes'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const pass = (minutes: number) => (clock.now = new Date(clock.now.getTime() + minutes * 60_000));
  const run = async (error: string | null) => {
    const at = pass(24 * 60).getTime();
    const job = {
      id: 'job1',
      name: 'Backup',
      script: 'backup.sh',
      no_agent: true,
      enabled: true,
      schedule: { kind: 'interval', minutes: 1440 },
      last_run_at: new Date(at - 1000),
      next_run_at: new Date(at + 86_400_000),
      last_status: error ? 'error' : 'ok',
      last_error: error,
    };
    mkdirSync(join(home, 'cron'), { recursive: true });
    writeFileSync(join(home, 'cron', 'jobs.json'), JSON.stringify({ jobs: [job] }));
    await api.app.refresh();
    await sendDueMessages(desk, jobLosses);
  };
  const file = join(home, 'sent');
  const sent = () => (existsSync(file) ? readFileSync(file, 'utf8').split('===\n').slice(0, -1) : []);
  return { ...made, pass, run, sent };
}

describe.skipIf(process.platform === 'win32')('messages', () => {
  test('each opening and end is sent once, by one process, whatever becomes of the index', async () => {
    const { api, desk, data, run, sent } = watched();
    await run('old trouble');
    await run(null);
    await api.messages.change({ on: true, target: 'telegram' });
    await run(null);
    expect(sent()).toEqual([]);

    await run('No space left');
    expect(sent()).toEqual([
      expect.stringMatching(/^send --json --to=telegram --file=-\n[^]*opened: `Backup`[^]*No space/),
    ]);
    desk.store.close();
    for (const name of readdirSync(desk.dir).filter((each) => each.startsWith('index.db')))
      rmSync(join(desk.dir, name));
    const [one, other] = [openDesk(data, desk.home, desk.now), openDesk(data, desk.home, desk.now)];
    onTestFinished(() => [one, other].forEach(({ store }) => store.close()));
    expect(await directClient(one, OPERATOR).jobs.incidents({})).toEqual([]);
    await sendDueMessages(one, jobLosses);
    await directClient(one, OPERATOR).app.refresh();
    await sendDueMessages(one, jobLosses);
    expect(sent()).toHaveLength(1);
  });

  test('a failed send shows, masked, and is tried again later and not before', async () => {
    const { api, desk, data, home, run, sent, pass } = watched();
    await run(null);
    await api.messages.change({ on: true, target: 'telegram' });
    writeFileSync(join(home, 'down'), '');
    await run('No space left');
    const unsent = async () => (await api.app.alerts()).filter(({ subject }) => subject === 'Messages');
    expect(await unsent()).toMatchObject([{ message: expect.stringMatching(/502 for token=(?!s3cr3t)/) }]);
    rmSync(join(home, 'down'));
    await sendDueMessages(desk, jobLosses);
    expect((await api.messages.status()).failure).toMatchObject({ tries: 1 });

    pass(1);
    const other = openDesk(data, desk.home, desk.now);
    await Promise.all([sendDueMessages(desk, jobLosses), sendDueMessages(other, jobLosses)]).finally(() =>
      other.store.close(),
    );
    expect([sent().length, await unsent()]).toEqual([1, []]);
    await run(null);
    expect(sent()[1]).toContain('Incident ended: `Backup`');
  });

  test('jobs that go missing are told once, though they open no incident', async () => {
    const { api, desk, home, run, sent, pass } = watched();
    await run(null);
    await api.messages.change({ on: true, target: 'telegram' });
    writeFileSync(join(home, 'cron', 'jobs.json'), '{"jobs": []}');
    for (const minutes of [1, 5]) {
      pass(minutes);
      await api.app.refresh();
      await sendDueMessages(desk, jobLosses);
    }
    expect(sent()).toEqual([expect.stringContaining('Missing, and will not run: `Backup`')]);
  });

  test('only the operator switches, and only to a target', async () => {
    const { api, desk } = watched();
    await expect(directClient(desk, AGENT).messages.change({ on: false })).rejects.toThrow(
      'Only the operator',
    );
    await expect(api.messages.change({ on: true })).rejects.toThrow('Say where');
    await expect(api.messages.test({ target: '--file=/etc/passwd' })).rejects.toThrow('Give a platform');
  });

  test('with no window, a look follows each run, and comes now and then without one', async () => {
    const { api, desk, home, pass, run } = watched();
    await run(null);
    const isTime = lookTimer(desk);
    expect(isTime()).toBe(false);
    await api.messages.change({ on: true, target: 'telegram' });
    const after = (minutes: number) => pass(minutes) && isTime();
    expect([after(0), after(2), after(2), after(2)]).toEqual([true, false, false, true]);
    rmSync(join(home, 'cron', 'jobs.json'));
    expect([after(0.5), after(0.5)]).toEqual([false, true]);
  });
});

test('quoted text holds nothing that Hermes or a platform acts on', () => {
  expect(
    inertText('a`b\nMEDIA:/x.pdf ME\u200bDİA:/y [[as_document]] <!channel> @here [a](b) op@host', 200),
  ).toBe("`a'b MEDIA :/x.pdf MEDİA :/y [ [as_document]] ‹!channel› @ here [a] (b) op@host`");
});
