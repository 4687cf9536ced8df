import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { put, skillText } from '../../e2e/support/files.ts';
import { type Scratch, scratchHome } from '../../e2e/support/homes.ts';
import { IN_THE_END, liveApp, requestsShown } from '../../e2e/support/live.ts';
import { ran, reply, StateWriter, user } from '../../e2e/support/state-writer.ts';
import { messageOf } from '../../shared/reason.ts';

function scratch(): Scratch {
  const made = scratchHome();
  onTestFinished(made.remove);
  return made;
}

/** One run of Hermes, which takes one request. */
function say(home: string, request: string, ...sql: string[]): void {
  const hermes = new StateWriter(home);
  hermes.session(request, [user(request), ...ran('date'), reply('Done.')]);
  for (const statement of sql) hermes.db.exec(statement);
  hermes.db.close();
}

test('an open app follows a state.db that is vacuumed, pruned, damaged, replaced and put in DELETE mode', async () => {
  const { home, data, root } = scratch();
  const [file, saved] = [join(home, 'state.db'), join(root, 'saved.db')];
  say(home, 'a');
  copyFileSync(file, saved);
  const { api } = await liveApp({ home, data });
  const shows = (requests: string) =>
    expect.poll(async () => (await requestsShown(api)).join(''), IN_THE_END).toBe(requests);
  const problems = () => expect.poll(async () => (await api.app.status()).problems, IN_THE_END);
  await shows('a');

  say(home, 'b', 'VACUUM');
  await shows('ab');
  say(home, 'c', "DELETE FROM messages WHERE session_id = 'b'; DELETE FROM sessions WHERE id = 'b'");
  await shows('abc');

  writeFileSync(file, readFileSync(file).fill(0xff, 100));
  await problems().toMatchObject([{ file, message: expect.stringContaining('damaged') }]);
  await shows('abc');

  // An older copy gives out the row ids again that b and c had.
  renameSync(saved, file);
  say(home, 'd', 'PRAGMA journal_mode = DELETE');
  await shows('abcd');
  say(home, 'e');
  await shows('abcde');
  await problems().toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'an app that slept finds what happened meanwhile, in folders that send it no event too',
  async () => {
    const { home, data, root } = scratch();
    const mount = join(root, 'mount');
    mkdirSync(mount);
    say(mount, 'a');
    symlinkSync(join(mount, 'state.db'), join(home, 'state.db'));
    put(mount, 'skills/far/SKILL.md', skillText('far'));
    put(home, 'config.yaml', `skills:\n  external_dirs: [${JSON.stringify(join(mount, 'skills'))}]\n`);
    const { api, child } = await liveApp({ home, data });
    await api.app.refresh();

    child.kill('SIGSTOP');
    try {
      say(mount, 'b');
      put(mount, 'skills/far/SKILL.md', skillText('far', 'Edited.'));
    } finally {
      child.kill('SIGCONT');
    }
    await expect.poll(() => requestsShown(api), IN_THE_END).toEqual(['a', 'b']);
    await expect
      .poll(async () => (await api.versions.history({ subject: 'far' })).versions, IN_THE_END)
      .toHaveLength(2);
  },
);

test.each([
  ['desk.db', /desk\.db is damaged.*restore/],
  ['episodes.db', /episodes\.db is damaged.*restore/],
  ['index.db', /index\.db is damaged.*start the app again/],
])(
  '%s, overwritten under an open app, is named with what to do, and the app stays up',
  async (file, message) => {
    const { home, data } = scratch();
    say(home, 'a');
    const { api, child } = await liveApp({ home, data });
    await api.app.refresh();
    const path = join((await api.app.status()).data_dir, file);
    for (const suffix of ['', '-wal', '-shm'])
      writeFileSync(path + suffix, Buffer.alloc(statSync(path + suffix).size, 0xee), { flag: 'r+' });
    say(home, 'b');
    const said = (): Promise<string> => api.app.refresh().then((result) => JSON.stringify(result), messageOf);
    await expect.poll(said, IN_THE_END).toMatch(message);
    expect(child.exitCode).toBeNull();
  },
);
