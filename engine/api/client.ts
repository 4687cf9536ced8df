import { createRouterClient, type RouterClient } from '@orpc/server';
import type { Actor } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { indexHome, type OnProgress } from '../indexing/scheduler.ts';
import type { Session } from '../app/session.ts';
import { router } from './router.ts';

export type Client = RouterClient<typeof router>;

function needsTheApp(): never {
  throw new Refusal('needs_the_app', 'This needs the app or `reflex-desk serve`.');
}

/** The API for a caller that stays on one home and watches nothing: a command, the bridge, a test. */
export function directClient(desk: Desk, actor: Actor, onProgress?: OnProgress): Client {
  const session: Session = {
    desk: () => desk,
    refresh: () => indexHome(desk, onProgress),
    homes: () => [desk.home],
    problems: () => [],
    hasCaughtUp: () => true,
    openHome: needsTheApp,
    closeHome: needsTheApp,
    whileClosed: needsTheApp,
    events: needsTheApp,
    announce: () => {},
  };
  return createRouterClient(router, { context: { session, actor } });
}
