import { z } from 'zod';
import { DAY_MS, MINUTE_MS } from '../../shared/time.ts';
import { type Count, countTime } from '../store/counted-time.ts';
import type { Desk } from '../store/desk.ts';

const load = ({ store }: Desk, name: string): string | undefined =>
  store.sql<string>('SELECT value FROM reading WHERE name = ?').pluck().get(name);
const save = ({ store }: Desk, name: string, value: string): void =>
  void store.sql('INSERT OR REPLACE INTO reading VALUES (?, ?)').run(name, value);

const RUNNING: Count = {
  load: (desk) => load(desk, 'time'),
  save: (desk, look) => save(desk, 'time', look),
  start: ({ store }) =>
    store
      .sql<string | null>('SELECT max(pruned_at) FROM read_sessions WHERE pruned_at IS NOT NULL')
      .pluck()
      .get(),
};

const TimeOff = z.object({
  /** How far the clock was ahead of the running time when this count began. */
  lead: z.number(),
  /** The time switched off that has been borne out. */
  off: z.number(),
  /** What the clock last claimed that time to be, and when. */
  claim: z.object({ off: z.number(), clock: z.number(), ran: z.number() }),
});

/** A clock that is behind Hermes's own history is wrong, and setting it right must not count as time. */
function notBehind({ store }: Desk, clock: number): number {
  const newest = store.sql<number | null>('SELECT max(last_at) FROM read_sessions').pluck().get();
  return Math.max(clock, (newest ?? 0) * 1000);
}

/** What was found gone under a clock that was ahead starts to age when it is set right. */
function dateBack({ store }: Desk, to: number): void {
  store
    .sql('UPDATE read_sessions SET pruned_at = @to WHERE pruned_at > @to')
    .run({ to: new Date(to).toISOString() });
}

/**
 * The time by which pruned history ages. Running time counts at once. Time switched off looks just like a
 * clock that leapt, so it is in `sure` only once the clock has stood by it for a day; `said` has it already.
 */
export function ageingTime(desk: Desk): { sure: number; said: number } {
  const ran = countTime(desk, RUNNING).getTime();
  const clock = desk.now().getTime();
  const text = load(desk, 'time_off');
  const kept = text === undefined ? undefined : TimeOff.parse(JSON.parse(text));
  const lead = kept?.lead ?? notBehind(desk, clock) - ran;
  const claim = { off: clock - lead - ran, clock, ran };
  const last = kept?.claim ?? claim;
  // One leap does not bear out another: the machine must have run between the two looks.
  const stood = clock - last.clock >= DAY_MS && ran - last.ran >= MINUTE_MS;
  const off = Math.max(kept?.off ?? 0, stood ? Math.min(last.off, claim.off) : 0);
  if (clock < last.clock && claim.off > off - DAY_MS) dateBack(desk, ran + Math.max(off, claim.off));
  if (!kept || stood || clock < last.clock) save(desk, 'time_off', JSON.stringify({ lead, off, claim }));
  return { sure: ran + off, said: ran + Math.max(off, claim.off) };
}

/** When a session that is found gone now starts to age. */
export function countedTime(desk: Desk): Date {
  return new Date(ageingTime(desk).said);
}
