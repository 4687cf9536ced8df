import { uptime } from 'node:os';
import { z } from 'zod';
import type { Desk } from './desk.ts';

const SAVED_EVERY_MS = 3_600_000;
/** So far the clock and the uptime may differ before the clock is taken to have been set. */
const SLACK_MS = 60_000;

/** What the clock and the uptime said when they were last looked at, and the counted time then. */
const Look = z.object({ clock: z.number(), uptime: z.number().optional(), counted: z.number() });

/** Where one count keeps its last look. */
export interface Count {
  load(desk: Desk): string | undefined;
  save(desk: Desk, look: string): void;
  /** The latest time that was stored before the first look. */
  start(desk: Desk): string | null | undefined;
}

function look(desk: Desk, count: Count): { now: z.infer<typeof Look>; due: boolean } {
  const [clock, up] = [desk.now().getTime(), (desk.uptime ?? uptime)() * 1000];
  const kept = count.load(desk);
  if (kept === undefined)
    return { now: { clock, uptime: up, counted: new Date(count.start(desk) ?? clock).getTime() }, due: true };
  const last = Look.parse(JSON.parse(kept));
  const since = last.uptime ?? up;
  const [said, ran] = [clock - last.clock, up < since ? up : up - since];
  const agree = Math.abs(said - ran) <= SLACK_MS;
  const counted = last.counted + Math.max(0, agree ? said : Math.min(said, ran));
  return {
    now: { clock, uptime: up, counted },
    due: !agree || said >= SAVED_EVERY_MS || last.uptime === undefined,
  };
}

/**
 * The time by which things expire. It follows the clock only as far as the machine's uptime bears that out,
 * so a clock that leaps adds nothing, and neither does the time for which the machine was off.
 */
export function countTime(desk: Desk, count: Count): Date {
  const { now, due } = look(desk, count);
  if (due) count.save(desk, JSON.stringify(now));
  return new Date(now.counted);
}

/** How far the clock is ahead of the counted time. It writes nothing. */
export function clockLead(desk: Desk, count: Count): number {
  const { now } = look(desk, count);
  return now.clock - now.counted;
}
