import { join } from 'node:path';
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
