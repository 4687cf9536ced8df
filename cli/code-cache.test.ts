import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { scratchHome } from '../e2e/support/homes.ts';
import { loadCached } from './code-cache.ts';

// Only a short run is kept, and a test's process may be old.
beforeEach(() => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  return () => now.mockRestore();
});

function bundle() {
  const { root, remove } = scratchHome();
  onTestFinished(remove);
  const [path, folder] = [join(root, 'bundle.cjs'), join(root, 'cache')];
  const write = (word: string) =>
    writeFileSync(path, `exports.say = () => require('node:path').basename(__filename) + ' ${word}';`);
  const run = (lesson = 'say') => {
    const loaded = loadCached(path, folder);
    const said = (loaded.exports as { say(): string }).say();
    loaded.keep(lesson);
    return said;
  };
  write('one');
  return { folder, write, run, cache: () => join(folder, readdirSync(folder)[0] ?? '') };
}

test('compiled code is kept for its owner alone, and written again only for a new command', () => {
  const { run, cache } = bundle();
  run();
  const { ino, mode } = statSync(cache());
  expect(mode & 0o777).toBe(0o600);
  expect([run(), statSync(cache()).ino]).toEqual(['bundle.cjs one', ino]);
  run('other');
  expect(statSync(cache()).ino).not.toBe(ino);
});

test('a new bundle of the same length does not run the old code', () => {
  const { run, write } = bundle();
  run();
  write('two');
  expect(run()).toBe('bundle.cjs two');
});

test('a damaged cache is replaced', () => {
  const { run, cache } = bundle();
  run();
  const whole = readFileSync(cache());
  for (const bad of [Buffer.alloc(0), whole.subarray(0, -9), Buffer.from(whole).fill(7, whole.length - 99)]) {
    writeFileSync(cache(), bad);
    expect(run()).toBe('bundle.cjs one');
    expect(readFileSync(cache()).equals(bad)).toBe(false);
  }
});

test('a command runs where no cache can be written', () => {
  const { run, folder } = bundle();
  writeFileSync(folder, 'not a folder');
  expect(() => mkdirSync(folder)).toThrow();
  expect(run()).toBe('bundle.cjs one');
});
