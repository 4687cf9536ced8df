import { Cron } from 'croner';
import { MINUTE_MS } from '../../shared/time.ts';
import type { JobTiming } from './cron.ts';

const LEAST_GRACE_MS = 2 * MINUTE_MS;
const MOST_GRACE_MS = 120 * MINUTE_MS;
/** Python's dates end here. */
const END_OF_TIME = Date.UTC(10_000, 0);

/** Hermes's croniter has the seconds sixth, and croner has them first. */
function secondsFirst(expr: string): string {
  const fields = expr.trim().split(/\s+/);
  return [...fields.splice(5, 1), ...fields].join(' ');
}

/** Hermes takes the machine's zone for one that it does not know. */
export function knownZone(zone: string | undefined): string | undefined {
  try {
    return zone ? new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The first `count` times after `after` at which Hermes would run a job, in milliseconds. `zone` is `namedTimeZone`'s.
 * There are none for an expression that is invalid or never comes true.
 */
export function runsAfter(
  timing: JobTiming,
  after: number,
  zone: string | undefined,
  count: number,
): number[] {
  if (timing.kind === 'once') return timing.run_at > after ? [timing.run_at] : [];
  if (timing.kind === 'interval')
    return Array.from({ length: count }, (_, n) => after + (n + 1) * timing.minutes * MINUTE_MS).filter(
      (at) => at < END_OF_TIME,
    );
  // Croner would read it as a date.
  if (timing.expr.includes(':')) return [];
  try {
    const cron = new Cron(secondsFirst(timing.expr), { timezone: knownZone(zone), sloppyRanges: true });
    return cron.nextRuns(count, new Date(after)).map(Number);
  } catch {
    return [];
  }
}

export function nextRunAfter(timing: JobTiming, after: number, zone: string | undefined): number | null {
  return runsAfter(timing, after, zone, 1)[0] ?? null;
}

/** How late a run may start before Hermes calls it missed: half the time between the next two, within limits. */
export function graceOf(timing: JobTiming, now: number, zone: string | undefined): number {
  const [first, second] = runsAfter(timing, now, zone, 2);
  const period = first === undefined || second === undefined ? 0 : second - first;
  return Math.min(MOST_GRACE_MS, Math.max(LEAST_GRACE_MS, period / 2));
}
