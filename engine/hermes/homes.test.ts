import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchHome } from '../../e2e/support/homes.ts';
import { findHome, profilesOf } from './homes.ts';

function rootWithProfiles() {
  const { home, remove } = scratchHome();
  onTestFinished(remove);
  for (const name of ['work', 'play', '.trash']) mkdirSync(join(home, 'profiles', name), { recursive: true });
  return home;
}

test("a home is chosen in Hermes's order: the flag, a profile's own folder, the active profile, the root", () => {
  const root = rootWithProfiles();
  const inPlay = { HERMES_HOME: join(root, 'profiles', 'play') };
  expect(findHome({}, { HERMES_HOME: root })).toEqual({ name: 'default', path: root, sample: false });
  writeFileSync(join(root, 'active_profile'), 'work\n');
  expect(findHome({}, { HERMES_HOME: root }).name).toBe('work');
  expect(findHome({}, inPlay).name).toBe('play');
  expect(findHome({ profile: 'default' }, inPlay).path).toBe(root);
  expect(findHome({ home: root }, inPlay).path).toBe(root);
});

test('every profile is found from any one of them', () => {
  const root = rootWithProfiles();
  expect(profilesOf(join(root, 'profiles', 'work')).map((home) => home.name)).toEqual([
    'default',
    'play',
    'work',
  ]);
});

test('a missing home or profile is refused, with what does exist', () => {
  const root = rootWithProfiles();
  expect(() => findHome({ home: join(root, 'nowhere') })).toThrow(/nowhere: the folder does not exist/);
  expect(() => findHome({ home: root, profile: '..' })).toThrow(/It has: default, play, work/);
});
