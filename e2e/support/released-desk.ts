import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { type Desk, deskFolder, openDesk } from '../../engine/store/desk.ts';
import { E2E, NOW, scratchHome } from './homes.ts';

/** A copy of a desk that e2e/upgrade/README.md describes. Nothing is migrated until it is opened. */
export function releasedDesk(folder = ''): { home: string; dir: string; open: () => Desk } {
  const released = join(E2E, 'upgrade', folder);
  const scratch = scratchHome(join(released, 'home'));
  const home = { name: 'default', path: scratch.home, sample: false };
  const dir = deskFolder(scratch.data, home);
  mkdirSync(dir, { recursive: true });
  for (const [from, to] of [
    [join(released, 'desk'), dir],
    [join(released, 'home'), scratch.home],
  ] as const) {
    for (const name of readdirSync(from).filter((each) => each.endsWith('.gz')))
      writeFileSync(join(to, name.slice(0, -3)), gunzipSync(readFileSync(join(from, name))));
  }
  const opened: Desk[] = [];
  onTestFinished(() => {
    for (const { store } of opened) store.close();
    scratch.remove();
  });
  const open = (): Desk => {
    const desk = openDesk(scratch.data, home, () => NOW);
    opened.push(desk);
    return desk;
  };
  return { home: scratch.home, dir, open };
}
