// The utility process: the whole engine, answering the API on each port that the main process hands it.
import { RPCHandler } from '@orpc/server/message-port';
import { LiveSession } from '../engine/app/live-session.ts';
import { type AppLaunch, restoreIfAsked } from '../engine/app/restore.ts';
import { router } from '../engine/api/router.ts';
import { currentActor } from '../cli/actor.ts';
import { messageOf, Refusal } from '../shared/reason.ts';
import type { EngineReport } from './engine-host.ts';

const { parentPort } = process;

try {
  const [launch, actor] = [JSON.parse(process.argv.at(-1) ?? '{}') as AppLaunch, currentActor()];
  restoreIfAsked(launch, actor);
  const context = { session: new LiveSession(launch), actor };
  const handler = new RPCHandler(router);
  parentPort.on('message', ({ ports: [port] }) => {
    if (!port) return;
    handler.upgrade(port, { context });
    port.start();
  });
} catch (error) {
  parentPort.postMessage({
    code: error instanceof Refusal ? error.code : 'failed',
    detail: messageOf(error),
  } satisfies EngineReport);
}
