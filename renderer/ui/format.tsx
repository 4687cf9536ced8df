import type { ReactNode } from 'react';
import { DAY_MS, dayOf, momentOf } from '../../shared/time.ts';
import { useNow } from './clock.ts';

export { count } from '../../shared/words.ts';

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto', style: 'narrow' });

export function shortDate(at: string | number): string {
  return dayOf(at).replace(` ${new Date().getFullYear()}`, '');
}

export const dateTime = (at: string): string => momentOf(at);

function ago(at: string): string {
  const ms = Date.parse(at) - Date.now();
  if (Math.abs(ms) < 60_000) return 'just now';
  if (Math.abs(ms) < 3_600_000) return relative.format(Math.trunc(ms / 60_000), 'minute');
  if (Math.abs(ms) < DAY_MS) return relative.format(Math.trunc(ms / 3_600_000), 'hour');
  return Math.abs(ms) < 7 * DAY_MS ? relative.format(Math.round(ms / DAY_MS), 'day') : shortDate(at);
}

/** "3h ago" or "14 Nov", with the exact time on hover. */
export function When({ at }: { at: string | null }): ReactNode {
  const words = useNow(() => at && ago(at));
  return at === null ? (
    <span className="muted">never</span>
  ) : (
    <time dateTime={at} title={dateTime(at)}>
      {words}
    </time>
  );
}

export function duration(ms: number | null): string {
  if (ms === null) return '–';
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
