import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OPERATOR } from '../e2e/support/desk.ts';
import { put, skillText } from '../e2e/support/files.ts';
import { scratchHome } from '../e2e/support/homes.ts';
import { chosenHome } from '../engine/app/launch.ts';
import { type AppLaunch, restoreIfAsked } from '../engine/app/restore.ts';
import { backUpIfDue } from '../engine/store/backups.ts';
import { type Desk, openDesk } from '../engine/store/desk.ts';
import { scanHome } from '../engine/versions/scan.ts';
import { listSubjects } from '../engine/versions/subjects.ts';
import type { Refusal } from '../shared/reason.ts';
import { refusalDialog } from './refusal.ts';

/** Damages a desk, then takes the first button of each dialog until it opens. */
async function pressingOn(backedUp: boolean): Promise<{ pressed: string[]; skills: string[] }> {
  const { home, data, remove } = scratchHome();
  onTestFinished(remove);
  put(home, 'skills/tea/SKILL.md', skillText('tea'));
  let launch: AppLaunch = { home, data };
  const open = (): Desk => openDesk(data, chosenHome(launch));
  const first = open();
  scanHome(first);
  if (backedUp) await backUpIfDue(first);
  first.store.close();
  writeFileSync(join(first.dir, 'desk.db'), 'not a database '.repeat(100));
  const pressed: string[] = [];
  while (pressed.length < 3) {
    try {
      restoreIfAsked(launch, OPERATOR);
      const desk = open();
      const skills = listSubjects(desk).map(({ name }) => name);
      desk.store.close();
      return { pressed, skills };
    } catch (error) {
      const { code, message } = error as Refusal;
      const [way] = refusalDialog({ code, detail: message }, launch).ways;
      pressed.push(way?.label ?? '');
      launch = way?.launch ?? launch;
    }
  }
  throw new Error(`The desk never opened: ${pressed.join(', ')}`);
}

test('a damaged desk is offered its backup, and opens with its versions', async () => {
  expect(await pressingOn(true)).toEqual({ pressed: ['Restore the latest backup'], skills: ['tea'] });
});

test('a damaged desk with no backup starts empty only after a second question', async () => {
  expect(await pressingOn(false)).toEqual({
    pressed: ['Restore the latest backup', 'Start again empty'],
    skills: [],
  });
});
