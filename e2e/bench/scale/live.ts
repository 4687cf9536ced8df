import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { readCronJobs } from '../../../engine/hermes/cron.ts';
import { ran, reply, type Row, StateWriter, user } from '../../support/state-writer.ts';
import { type Figure, ms, peakMemory, quantile, repeated, timed } from './figure.ts';
import { type Place, type Served, served } from './processes.ts';
import { measureScreens, openOverview } from './screens.ts';

const TURNS = 10;
/** Long enough for two of the watcher's sweeps. */
const IDLE_MS = 125_000;
const PATIENCE_MS = 600_000;

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(5);
  }
}

/** Asks again at each announced change, as the page does. */
function onScreen({ heard }: Served, what: string, shows: () => Promise<boolean>): Promise<void> {
  let seen = -1;
  return until(what, () => {
    if (heard.changes === seen) return false;
    seen = heard.changes;
    return shows();
  });
}

/** Until the engine has used next to no processor time for a while. */
function atRest(server: Served, forMs: number): Promise<void> {
  return until('the engine to rest', async () => {
    const before = await server.usage();
    await setTimeout(forMs);
    return !server.heard.working && (await server.usage()).cpu_ms - before.cpu_ms < forMs / 50;
  });
}

const episodeCount = async ({ api }: Served): Promise<number> =>
  (await api.outcomes.list({ limit: 1 })).total ?? 0;

/** Keeps the Overview open, and fetches it again each second, until the index and the background work are done. */
async function watchToTheEnd(server: Served): Promise<void> {
  const resting = atRest(server, 2000).then(() => true);
  while (!(await Promise.race([resting, setTimeout(1000, false)])))
    if (server.heard.working) await openOverview(server.api);
}

/** Starts `serve` on a home never seen, quits once the Overview shows records with uses, and starts it again to finish. */
export async function measureFirstScreen(place: Place): Promise<Figure[]> {
  const began = performance.now();
  const first = await served(place);
  await onScreen(first, 'a record with uses', async () => (await first.api.confidence.overview()).used);
  await openOverview(first.api);
  const useful = performance.now() - began;
  const [reports, before] = [first.heard.progress, await episodeCount(first)];
  await first.stop();
  const second = await served(place);
  const after = await episodeCount(second);
  await watchToTheEnd(second);
  const { peak_bytes } = await second.usage();
  await second.stop();
  rmSync(place.data, { recursive: true });
  return [
    {
      work: 'first useful screen',
      measured: `${ms(useful)} (${before} episodes, ${reports} progress reports; ${after} after a restart)`,
      target: '3.0 s',
      met: useful <= 3000 && after >= before,
    },
    peakMemory('`serve` through a first index', peak_bytes),
  ];
}

/** Adds a finished turn as Hermes would. Even ones are a person's, and odd ones are runs of the busiest cron job. */
function writeTurn(home: string, run: number): string {
  const writer = new StateWriter(home);
  writer.clock = Date.now() / 1000;
  const job = `cron_${readCronJobs(home).jobs[0]?.id}_`;
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '_');
  const id = run % 2 === 0 ? `bench_${Date.now()}` : job + stamp;
  const copied = writer.db.prepare<[string], Row>(
    `SELECT role, content, tool_calls, tool_call_id, tool_name, finish_reason FROM messages WHERE session_id =
       (SELECT id FROM sessions WHERE id GLOB ? AND message_count > 1 ORDER BY id DESC LIMIT 1) ORDER BY id`,
  );
  const rows =
    run % 2 === 0 ? [user('what is the date?'), ...ran('date'), reply('Today.')] : copied.all(`${job}*`);
  writer.db.transaction(() => {
    writer.session(id, [], { source: run % 2 === 0 ? 'cli' : 'cron', ended_at: writer.clock + 1 });
    writer.append(id, rows, 0.001);
  })();
  writer.db.close();
  return id;
}

async function playTurn(server: Served, home: string, run: number): Promise<{ wall: number; cpu: number }> {
  const before = await server.usage();
  const id = writeTurn(home, run);
  const wall = await timed(() =>
    onScreen(server, 'a new turn', async () =>
      (await server.api.outcomes.list({ limit: 20 })).episodes.some(({ session_id }) => session_id === id),
    ),
  );
  await atRest(server, 1000);
  return { wall, cpu: (await server.usage()).cpu_ms - before.cpu_ms };
}

async function measureTurns(server: Served, home: string): Promise<Figure[]> {
  const turns = await repeated(TURNS, (run) => playTurn(server, home, run));
  const times = turns.map(({ wall }) => wall);
  const cost = (parity: number) =>
    ms(
      quantile(
        turns.flatMap(({ cpu }, run) => (run % 2 === parity ? cpu : [])),
        0.5,
      ),
    );
  return [
    {
      work: 'a finished turn reaches the screen',
      measured: `${ms(quantile(times, 0.5))} (worst ${ms(Math.max(...times))})`,
      target: '500 ms',
      met: Math.max(...times) <= 500,
    },
    {
      work: 'all the work that a turn causes',
      measured: `CPU: ${cost(0)} for a chat, ${cost(1)} for a cron run`,
    },
  ];
}

async function measureIdle(server: Served): Promise<Figure[]> {
  const before = await server.usage();
  await setTimeout(IDLE_MS);
  const share = (100 * ((await server.usage()).cpu_ms - before.cpu_ms)) / IDLE_MS;
  return [{ work: 'idle', measured: `${share.toFixed(2)}% of a core`, target: 'under 1%', met: share < 1 }];
}

/** Everything that is measured through `serve` on an indexed home. It adds turns to the home. */
export async function* measureLive(place: Place): AsyncIterable<Figure[]> {
  const server = await served(place);
  try {
    const background = await timed(() => atRest(server, 2000));
    yield [{ work: 'search index and backup, in the background', measured: ms(background) }];
    yield await measureTurns(server, place.home);
    yield await measureScreens(server, () => playTurn(server, place.home, 1));
    yield await measureIdle(server);
    yield [peakMemory('`serve`', (await server.usage()).peak_bytes)];
  } finally {
    await server.stop();
  }
}
