import { uptime } from 'node:os';
import { HOUR_MS } from '../../shared/time.ts';
import type { CronJob } from '../hermes/cron.ts';
import { readTicker } from '../hermes/cron-ticker.ts';
import type { Desk } from '../store/desk.ts';
import { overdue, type SchedulerFacts } from './overdue.ts';
import { lastResumed } from './pauses.ts';
import { isActive } from './standing.ts';
import type { Stretch } from './stretches.ts';
import { firstRunFrom } from './summary.ts';
import { lastWaking } from './waking.ts';

/** While a run may still be under way, Hermes does not start the next. */
const LONGEST_RUN_MS = HOUR_MS;

function surroundingsOf(desk: Desk, zone: string | undefined): SchedulerFacts {
  const now = desk.now().getTime();
  return {
    now,
    zone,
    booted: now - (desk.uptime ?? uptime)() * 1000,
    woke: lastWaking(desk),
    ticker: readTicker(desk.home.path),
    lastRun: desk.store.sql<number | null>('SELECT max(at) FROM judged_runs').pluck().get() ?? null,
    firstRunFrom: (at) => firstRunFrom(desk, at),
    resumed: (job) => lastResumed(desk, job),
  };
}

/** Notes which jobs are overdue now, and which no longer are. Gives every stretch that was ever noted so. */
export function noteOverdueJobs(desk: Desk, jobs: CronJob[], zone: string | undefined): Stretch[] {
  const { store } = desk;
  const all = (): Stretch[] =>
    store
      .sql<string>('SELECT stretch FROM overdue_jobs')
      .pluck()
      .all()
      .map((text) => JSON.parse(text) as Stretch);
  const save = (stretch: Stretch): void =>
    void store
      .sql('INSERT OR REPLACE INTO overdue_jobs VALUES (?, ?, ?)')
      .run(stretch.job, stretch.from, JSON.stringify(stretch));
  const world = surroundingsOf(desk, zone);
  const open = new Map(all().flatMap((stretch) => (stretch.to === null ? [[stretch.job, stretch]] : [])));
  const latest = store.sql<{ at: number; ending: string }>(
    'SELECT at, ending FROM run_records WHERE job = ? ORDER BY at DESC LIMIT 1',
  );
  for (const job of jobs.filter(isActive)) {
    const [known, last] = [open.get(job.id), latest.get(job.id)];
    if (last?.ending === 'running' && world.now - last.at < LONGEST_RUN_MS) continue;
    const stretch = overdue(job, last && { at: last.at, running: last.ending === 'running' }, world, known);
    if (stretch?.from === known?.from) open.delete(job.id);
    if (stretch && JSON.stringify(stretch) !== JSON.stringify(known)) save(stretch);
  }
  const next = store.sql<number | null>('SELECT min(at) FROM judged_runs WHERE job = ? AND at > ?');
  for (const stretch of open.values())
    save({ ...stretch, to: next.pluck().get(stretch.job, stretch.from) ?? world.now });
  return all();
}
