import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileText } from '../text/decode.ts';
import { maskSecrets } from '../text/secrets.ts';

/** What Hermes's scheduler writes of itself, once a minute. Times are in milliseconds, and null where it wrote none. */
export interface Ticker {
  /** When it last looked for due jobs. */
  heartbeat: number | null;
  /** When it last did so without an error. */
  last_success: number | null;
  /** Why it fails, where Hermes (from 0.21) says. Masked. */
  error: string | null;
}

/** Hermes's own limit for a heartbeat. */
const STALE_MS = 200_000;
/** A minute between ticks, and some time for one. */
const TICK_MS = 70_000;

export const isFresh = (at: number | null, now: number): boolean => at !== null && now - at <= STALE_MS;

export function readTicker(homePath: string): Ticker {
  const marker = (name: string): string => {
    try {
      return fileText(join(homePath, 'cron', `ticker_${name}`));
    } catch {
      // Hermes itself takes a marker that it cannot read for none.
      return '';
    }
  };
  // Later releases put a process id after the seconds.
  const time = (name: string): number | null => Math.round(Number.parseFloat(marker(name)) * 1000) || null;
  return {
    heartbeat: time('heartbeat'),
    last_success: time('last_success'),
    error:
      maskSecrets(
        marker('last_error')
          .replace(/^.*\n?/, '')
          .trim(),
      ) || null,
  };
}

function gatewayLives(homePath: string): boolean {
  try {
    const { pid } = JSON.parse(fileText(join(homePath, 'gateway.pid'))) as { pid: number };
    // Signal 0 only asks whether the process exists.
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * A live gateway with a stale heartbeat has either just woken with the machine, or hung. This waits for the next tick
 * to tell which, and otherwise returns at once.
 */
export async function awaitTick(homePath: string): Promise<void> {
  const isBehind = (): boolean => {
    const { heartbeat } = readTicker(homePath);
    return heartbeat !== null && !isFresh(heartbeat, Date.now()) && gatewayLives(homePath);
  };
  for (const end = Date.now() + TICK_MS; Date.now() < end && isBehind(); ) await sleep(200);
}
