import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext, test } from 'vitest';
import { command, commandJson } from '../../e2e/support/command.ts';
import { fingerprint } from '../../e2e/support/files.ts';
import { type Scratch, scratchHome } from '../../e2e/support/homes.ts';
import { IN_THE_END, liveApp, requestsShown } from '../../e2e/support/live.ts';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { ran, reply, StateWriter, user } from '../../e2e/support/state-writer.ts';

interface SmallDisk extends Scratch {
  /** Takes all the room but `spare` bytes. */
  fill: (spare?: number) => void;
  free: () => void;
  remount: (mode: 'ro' | 'rw') => void;
}

/** A home with one staged write, with it or the desk's folder on a real disk of 32 MB. Mounting one needs root. */
function smallDisk({ skip }: TestContext, holds: 'home' | 'data'): SmallDisk {
  const scratch = scratchHome('v0.10.0');
  onTestFinished(scratch.remove);
  putFile(scratch.home, 'skills/notes/SKILL.md', skillText('notes'));
  stage(scratch.home, 'a1', { action: 'patch', name: 'notes', old_string: 'Third.', new_string: 'Last.' });
  const disk = join(scratch.root, 'disk');
  mkdirSync(disk);
  skip(spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'tmpfs', disk]).status !== 0, 'cannot mount');
  onTestFinished(() => void execFileSync('umount', ['--lazy', disk]));
  if (holds === 'home') cpSync(scratch.home, join(disk, 'home'), { recursive: true });
  const [ballast, reserve] = [join(disk, 'ballast'), join(disk, 'reserve')];
  return {
    ...scratch,
    [holds]: join(disk, holds),
    fill(spare = 0) {
      writeFileSync(reserve, Buffer.alloc(spare));
      expect(() => writeFileSync(ballast, Buffer.alloc(2 ** 25))).toThrow('ENOSPC');
      rmSync(reserve);
    },
    free: () => rmSync(ballast),
    remount: (mode) => void execFileSync('mount', ['-o', `remount,${mode}`, disk]),
  };
}

const NAMES_THE_CAUSE = /disk is (not )?full|no space left/;
const skillOf = ({ home }: Scratch): string => readFileSync(join(home, 'skills/notes/SKILL.md'), 'utf8');

function expectApprovable(disk: SmallDisk): void {
  expect(commandJson(disk, 'approve', 'a1')).toMatchObject({ state: 'approved' });
  expect(skillOf(disk)).toContain('Last.');
  expect(commandJson(disk, 'audit', '--action', 'approve')).toHaveLength(1);
  expect(commandJson(disk, 'audit', 'verify')).toMatchObject({ ok: true });
}

test.for(['home', 'data'] as const)(
  'with the %s on a disk that is full or read-only, an approval says so and changes nothing',
  (holds, context) => {
    const disk = smallDisk(context, holds);
    commandJson(disk, 'inbox');
    const before = fingerprint(disk.home);
    disk.fill();
    expect(command(disk, 'approve', 'a1')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(NAMES_THE_CAUSE),
    });
    disk.free();
    disk.remount('ro');
    expect(command(disk, 'approve', 'a1')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('read-only'),
    });
    disk.remount('rw');
    expect(fingerprint(disk.home)).toEqual(before);
    expectApprovable(disk);
  },
);

test('a first index that runs out of room, again and again, says so and ends as a fresh one', (context) => {
  const disk = smallDisk(context, 'data');
  for (const spare of [100_000, 700_000, 400_000]) {
    disk.fill(spare);
    expect([spare, command(disk, 'insights').stderr]).toEqual([
      spare,
      expect.stringMatching(NAMES_THE_CAUSE),
    ]);
    disk.free();
  }
  const skills = (data: string): unknown =>
    commandJson<{ skills: unknown }>({ ...disk, data }, 'insights').skills;
  expect(skills(disk.data)).toEqual(skills(join(disk.root, 'fresh')));
});

test('an open app says that the disk is full, goes on answering, and catches up once there is room', async (context) => {
  const disk = smallDisk(context, 'data');
  const { api } = await liveApp(disk);
  await api.app.refresh();
  await api.episodes.completeSearch();
  const known = await requestsShown(api);
  disk.fill();
  const hermes = new StateWriter(disk.home);
  for (let turn = 0; turn < 400; turn++)
    hermes.session(`s${turn}`, [
      user(`${turn} ${'word '.repeat(2000)}`.slice(0, 3000)),
      ...ran('date'),
      reply('Done.'),
    ]);
  hermes.db.close();
  const problems = async (): Promise<string> => JSON.stringify((await api.app.status()).problems);
  await expect.poll(problems, IN_THE_END).toMatch(NAMES_THE_CAUSE);
  expect(await requestsShown(api)).toEqual(expect.arrayContaining(known));
  disk.free();
  await api.app.refresh();
  expect(await requestsShown(api)).toHaveLength(known.length + 400);
  expect(await problems()).not.toMatch(NAMES_THE_CAUSE);
  expectApprovable(disk);
});
