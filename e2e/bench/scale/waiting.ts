import { setTimeout } from 'node:timers/promises';
import type { Served } from './processes.ts';

const PATIENCE_MS = 600_000;

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(5);
  }
}

/** Asks again at each announced change, as the page does. */
export function onScreen({ heard }: Served, what: string, shows: () => Promise<boolean>): Promise<void> {
  let seen = -1;
  return until(what, () => {
    if (heard.changes === seen) return false;
    seen = heard.changes;
    return shows();
  });
}

/** Until the engine has used next to no processor time for a while. */
export function atRest(server: Served, forMs: number): Promise<void> {
  return until('the engine to rest', async () => {
    const before = await server.usage();
    await setTimeout(forMs);
    return !server.heard.working && (await server.usage()).cpu_ms - before.cpu_ms < forMs / 50;
  });
}
