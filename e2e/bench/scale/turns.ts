import { readCronJobs } from '../../../engine/hermes/cron.ts';
import { ran, reply, type Row, StateWriter, user } from '../../support/state-writer.ts';
import { type Figure, ms, quantile, repeated, timed } from './figure.ts';
import type { Served } from './processes.ts';
import { atRest, onScreen } from './waiting.ts';

const TURNS = 3;
/** Homes of both sizes have a job with about this many runs, which tells the home's share of a cost from the record's. */
const COMMON_RUNS = 1000;

interface Job {
  /** Its sessions' ids begin so. */
  prefix: string;
  runs: number;
}

/** The busiest first. */
function jobsOf(home: string): Job[] {
  const { db } = new StateWriter(home);
  const count = db.prepare<[string], number>('SELECT count(*) FROM sessions WHERE id GLOB ?').pluck();
  const jobs = readCronJobs(home).jobs.map(({ id }) => ({
    prefix: `cron_${id}_`,
    runs: count.get(`cron_${id}_*`) ?? 0,
  }));
  db.close();
  return jobs.sort((a, b) => b.runs - a.runs);
}

export const busiestJob = (home: string): Job | undefined => jobsOf(home)[0];

/** Adds a finished turn as Hermes would: a job's last run over again, or else a person's turn. */
function writeTurn(home: string, job?: Job): string {
  const writer = new StateWriter(home);
  writer.clock = Date.now() / 1000;
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '_');
  const id = job ? job.prefix + stamp : `bench_${Date.now()}`;
  const copied = writer.db.prepare<[string], Row>(
    `SELECT role, content, tool_calls, tool_call_id, tool_name, finish_reason FROM messages WHERE session_id =
       (SELECT id FROM sessions WHERE id GLOB ? AND message_count > 1 ORDER BY id DESC LIMIT 1) ORDER BY id`,
  );
  const rows = job
    ? copied.all(`${job.prefix}*`)
    : [user('what is the date?'), ...ran('date'), reply('Today.')];
  writer.db.transaction(() => {
    writer.session(id, [], { source: job ? 'cron' : 'cli', ended_at: writer.clock + 1 });
    writer.append(id, rows, 0.001);
  })();
  writer.db.close();
  return id;
}

export async function playTurn(
  server: Served,
  home: string,
  job?: Job,
): Promise<{ wall: number; cpu: number }> {
  const before = await server.usage();
  const id = writeTurn(home, job);
  const wall = await timed(() =>
    onScreen(server, 'a new turn', async () =>
      (await server.api.outcomes.list({ limit: 20 })).episodes.some(({ session_id }) => session_id === id),
    ),
  );
  await atRest(server, 1000);
  return { wall, cpu: (await server.usage()).cpu_ms - before.cpu_ms };
}

export async function measureTurns(server: Served, home: string): Promise<Figure[]> {
  const jobs = jobsOf(home);
  const [common] = jobs.toSorted((a, b) => Math.abs(a.runs - COMMON_RUNS) - Math.abs(b.runs - COMMON_RUNS));
  const kinds = [...new Set([undefined, common, jobs[0]])];
  const turns = await repeated(TURNS * kinds.length, async (n) => {
    const job = kinds[n % kinds.length];
    return { job, ...(await playTurn(server, home, job)) };
  });
  const times = turns.map(({ wall }) => wall);
  const costs = kinds.map((job) => {
    const cpu = turns.flatMap((turn) => (turn.job === job ? turn.cpu : []));
    return `${ms(quantile(cpu, 0.5))} for ${job ? `a job of ${job.runs} runs` : 'a chat'}`;
  });
  return [
    {
      work: 'a finished turn reaches the screen',
      measured: `${ms(quantile(times, 0.5))} (worst ${ms(Math.max(...times))})`,
      target: '500 ms',
      met: Math.max(...times) <= 500,
    },
    { work: 'all the work that a turn causes', measured: `CPU: ${costs.join(', ')}` },
  ];
}
