import { spawn } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { directClient } from '../engine/api/client.ts';
import { catchUpOnHints, indexHome } from '../engine/indexing/scheduler.ts';
import { chosenHome, dataFolder } from '../engine/app/launch.ts';
import { sendDueMessages } from '../engine/jobs/messages/send.ts';
import { lookTimer } from '../engine/jobs/messages/watch.ts';
import { Bridge } from '../engine/routing/bridge/bridge.ts';
import { bridgeSettings } from '../engine/routing/plugin/bridge-settings.ts';
import { jobLosses } from '../engine/review/jobs/unreviewed.ts';
import { type Desk, openDesk } from '../engine/store/desk.ts';
import { tryLock } from '../engine/store/lock.ts';
import { THE_DESK } from '../shared/actor.ts';
import type { Globals } from './command.ts';

const DELAYS_MS = { soon: 500, in_time: 60_000 };
/** A Hermes that ends sooner, such as `hermes send` itself, starts no look for incidents. */
const TICK_MS = 15_000;

/** Indexing runs in a process of its own, so it never holds up a request, and outlives a Hermes that has exited. */
function catchUpSchedule(desk: Desk): { ask: (when: keyof typeof DELAYS_MS) => void; flush: () => void } {
  let due: { at: number; timer: NodeJS.Timeout } | undefined;
  const flush = (): void => {
    if (!due) return;
    clearTimeout(due.timer);
    due = undefined;
    const [program = '', ...args] = bridgeSettings(desk).command;
    // If it cannot start, the next turn tries again, and so does any report.
    spawn(program, [...args, '--catch-up'], { detached: true, stdio: 'ignore', windowsHide: true })
      .on('error', () => {})
      .unref();
  };
  const ask = (when: keyof typeof DELAYS_MS): void => {
    const at = performance.now() + DELAYS_MS[when];
    if (due && due.at <= at) return;
    clearTimeout(due?.timer);
    due = { at, timer: setTimeout(flush, DELAYS_MS[when]) };
  };
  return { ask, flush };
}

/** One process works and at most one waits behind it; that one will see whatever the others were started for. */
async function catchUp(desk: Desk): Promise<void> {
  const place = tryLock(join(desk.dir, 'catch-up-queue.lock'));
  if (!place) return;
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  const release = tryLock(join(desk.dir, 'catch-up.lock'), 600_000);
  place();
  if (!release) return;
  await indexHome(desk)
    .then(() => sendDueMessages(desk, jobLosses))
    .then(() => catchUpOnHints(desk))
    .finally(release);
}

async function serveHermes(desk: Desk): Promise<void> {
  const schedule = catchUpSchedule(desk);
  const bridge = new Bridge(desk, {
    send: (reply) => process.stdout.write(`${JSON.stringify(reply)}\n`),
    skills: async () => (await directClient(desk, THE_DESK).confidence.records({})).skills,
    catchUp: schedule.ask,
  });
  // No hook marks a job's end, and a run that fails before the model makes no turn.
  const isTimeToLook = lookTimer(desk);
  const ticks = setInterval(() => {
    try {
      if (isTimeToLook()) schedule.ask('soon');
    } catch {
      // Routing must go on. The app reports a database that cannot be read.
    }
  }, TICK_MS);
  for await (const line of createInterface({ input: process.stdin })) await bridge.receive(line);
  clearInterval(ticks);
  bridge.close();
  schedule.flush();
}

/** What the plugin starts. It ends when Hermes does, and closes its input. */
export function bridgeCommand(program: Command): void {
  program
    .command('bridge', { hidden: true })
    .option('--catch-up')
    .action(async function () {
      const options = this.optsWithGlobals<Globals & { catchUp?: boolean }>();
      const desk = openDesk(dataFolder(options), chosenHome(options));
      await (options.catchUp ? catchUp(desk) : serveHermes(desk)).finally(() => desk.store.close());
    });
}
