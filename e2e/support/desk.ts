import { onTestFinished } from 'vitest';
import { type Client, directClient } from '../../engine/api/client.ts';
import { type Desk, openDesk } from '../../engine/store/desk.ts';
import type { Actor } from '../../shared/actor.ts';
import { NOW, type Scratch, scratchHome } from './homes.ts';

export const OPERATOR: Actor = { kind: 'operator', name: 'op' };
export const AGENT: Actor = { kind: 'agent', name: 'hermes' };

export interface TestDesk extends Scratch {
  desk: Desk;
  /** The real API, as the operator. `api.app.refresh()` indexes. */
  api: Client;
  /** Set `clock.now` to move time. */
  clock: { now: Date };
}

const leaps = new WeakMap<TestDesk['clock'], number>();

/** Sets the clock, though no time passes. */
export function leap(clock: TestDesk['clock'], to: Date): void {
  leaps.set(clock, (leaps.get(clock) ?? 0) + to.getTime() - clock.now.getTime());
  clock.now = to;
}

/** A desk on a throw-away home, removed when the current test ends. Nothing is indexed yet. */
export function testDesk(recorded?: string): TestDesk {
  const scratch = scratchHome(recorded);
  const clock = { now: NOW };
  const desk = openDesk(
    scratch.data,
    { name: 'default', path: scratch.home, sample: false },
    () => clock.now,
  );
  desk.uptime = () => (clock.now.getTime() - (leaps.get(clock) ?? 0)) / 1000;
  onTestFinished(() => {
    desk.store.close();
    scratch.remove();
  });
  return { ...scratch, desk, api: directClient(desk, OPERATOR), clock };
}
