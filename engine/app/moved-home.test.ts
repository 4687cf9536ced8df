import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AGENT, OPERATOR } from '../../e2e/support/desk.ts';
import { scratchHome } from '../../e2e/support/homes.ts';
import { putFile, skillText } from '../../e2e/support/staged-files.ts';
import { directClient } from '../api/client.ts';
import { homeAt } from '../hermes/homes.ts';
import { deskFolder, openDesk } from '../store/desk.ts';
import { chosenHome } from './launch.ts';
import { confirmMove, denyMove, openQuestion } from './moved-home.ts';

/** A home whose skill has two versions, and a path to move it to. */
async function usedHome(recorded?: string) {
  const { root, home, data, remove } = scratchHome(recorded);
  onTestFinished(remove);
  const open = async (path: string) => {
    const desk = openDesk(data, chosenHome({ home: path, data }));
    try {
      const api = directClient(desk, OPERATOR);
      await api.app.refresh();
      const { versions } = await api.versions.history({ subject: 'notes' });
      return { versions: versions.length, asks: openQuestion(desk) !== undefined };
    } finally {
      desk.store.close();
    }
  };
  for (const body of ['One.', 'Two.']) {
    putFile(home, 'skills/notes/SKILL.md', skillText('notes', body));
    await open(home);
  }
  return { home, data, open, to: join(root, 'elsewhere') };
}

const copy = (from: string, to: string): void => cpSync(from, to, { recursive: true });
const copyAndDelete = (from: string, to: string): void => {
  copy(from, to);
  rmSync(from, { recursive: true });
};

test.each<[string, (from: string, to: string) => void]>([
  ['renamed', renameSync],
  ['moved to another disk', copyAndDelete],
  [
    'moved, with a link in its place',
    (from, to) => {
      copyAndDelete(from, to);
      symlinkSync(to, from);
    },
  ],
])('a home that is %s keeps its history', async (_, move) => {
  const { home, open, to } = await usedHome();
  move(home, to);
  expect(await open(to)).toEqual({ versions: 2, asks: false });
});

test('its sessions tell a moved home, though its skills have changed since', async () => {
  const { home, open, to } = await usedHome('v0.10.0');
  copyAndDelete(home, to);
  putFile(to, 'skills/notes/SKILL.md', skillText('notes', 'Three.'));
  expect(await open(to)).toEqual({ versions: 3, asks: false });
});

test('a copy takes nothing from its original until the operator says that it is a move', async () => {
  const { home, data, open, to } = await usedHome();
  copy(home, to);
  expect([await open(to), await open(home)]).toEqual([
    { versions: 1, asks: true },
    { versions: 2, asks: false },
  ]);
  expect(() => confirmMove(data, homeAt(to), AGENT)).toThrow();
  confirmMove(data, homeAt(to), OPERATOR);
  expect(await open(to)).toEqual({ versions: 2, asks: false });
});

test('it asks about a history that the first release left, and after a no the old path can still be given', async () => {
  const { home, data, open, to } = await usedHome();
  rmSync(join(deskFolder(data, homeAt(home)), 'home.json'));
  renameSync(home, to);
  expect(await open(to)).toEqual({ versions: 1, asks: true });
  denyMove(data, homeAt(to), OPERATOR);
  expect(await open(to)).toEqual({ versions: 1, asks: false });
  expect(() => confirmMove(data, homeAt(to), OPERATOR, `${home}-typo`)).toThrow('no other history');
  confirmMove(data, homeAt(to), OPERATOR, home);
  expect((await open(to)).versions).toBe(2);
});

test('another home with a skill of the same name is neither taken for a move nor asked about', async () => {
  const { open, to } = await usedHome();
  mkdirSync(to);
  putFile(to, 'skills/notes/SKILL.md', skillText('notes', 'Other.'));
  expect(await open(to)).toEqual({ versions: 1, asks: false });
});
