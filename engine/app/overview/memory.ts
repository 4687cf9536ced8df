import { z } from 'zod';
import { Time } from '../../../shared/time.ts';
import type { Desk } from '../../store/desk.ts';
import { Severity } from './line.ts';

const Visit = z.object({ at: Time, seen: z.record(z.string(), Severity) });
export type Visit = z.infer<typeof Visit>;

/** What the operator has seen and snoozed, by line. */
const Memory = z.object({
  latest: Visit.nullable().default(null),
  previous: Visit.nullable().default(null),
  snoozes: z.record(z.string(), Severity.extend({ until: Time })).default({}),
});
export type Memory = z.infer<typeof Memory>;

export function readMemory({ store }: Desk): Memory {
  const json = store.sql<string>("SELECT value FROM settings WHERE key = 'overview'").pluck().get();
  return Memory.parse(JSON.parse(json ?? '{}'));
}

/** Unlike a setting, it changes nothing that the desk does, so the audit log is not told. */
export function changeMemory(desk: Desk, change: (memory: Memory) => Memory): void {
  desk.store.transaction('desk', () => {
    const json = JSON.stringify(change(readMemory(desk)));
    desk.store.sql("INSERT OR REPLACE INTO settings VALUES ('overview', ?)").run(json);
  });
}
