import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Hermes } from './hermes.ts';

/** Runs a cron job to its end, delivery included, and gives the status that Hermes recorded. */
export type Fire = (job: string) => Promise<string>;

/** Hermes's scheduler, started once, because `hermes cron run` takes seconds to start each time. */
export function startScheduler(hermes: Hermes, script = 'scheduler.py'): Fire {
  const child = hermes.start('python', ['-B', join(import.meta.dirname, script)]);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let log = '';
  child.stderr.on('data', (text: Buffer) => (log += text.toString()));
  return async (job) => {
    child.stdin.write(`${job}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const status = /^fired: (\w+)$/.exec(line.value)?.[1];
      if (status) return status;
    }
    throw new Error(`The scheduler stopped:\n${log.slice(-2000)}`);
  };
}
