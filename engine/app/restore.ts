import type { Actor } from '../../shared/actor.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { setReflexState } from '../reflexes/registry/state.ts';
import { setSwitch } from '../routing/switches.ts';
import { type Desk, deskFolder } from '../store/desk.ts';
import { type ClosedDesk, type Restored, type RestoreRequest, restore } from '../store/restore.ts';
import { chosenHomeOrSample, dataFolder, type LaunchOptions } from './launch.ts';

/** `restore` is the operator's answer to a damaged database: its latest backup, or failing that an empty one. */
export interface AppLaunch extends LaunchOptions {
  restore?: 'backup' | 'fresh';
}

/** Fixed rule 2. A backup cannot know what was switched off after it was made, so everything is. */
function switchOff(desk: Desk, actor: Actor): void {
  setSwitch(desk, actor, { name: 'routing', on: false });
  for (const reflex of listReflexes(desk))
    setReflexState(desk, actor, reflex, 'disabled', 'The desk was restored from a backup.');
}

/** Not a procedure like the others, since it must work when the desk cannot open. */
export function restoreDesk(
  closed: ClosedDesk,
  actor: Actor,
  request: Omit<RestoreRequest, 'switchOff'>,
): Restored[] {
  return restore(closed, actor, { ...request, switchOff: (desk) => switchOff(desk, actor) });
}

export function restoreIfAsked(launch: AppLaunch, actor: Actor): void {
  if (!launch.restore) return;
  const [dataDir, home] = [dataFolder(launch), chosenHomeOrSample(launch)];
  const closed = { dataDir, home, dir: deskFolder(dataDir, home), now: () => new Date() };
  restoreDesk(closed, actor, { fresh: launch.restore === 'fresh' });
}
