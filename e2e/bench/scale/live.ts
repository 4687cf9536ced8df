import { setTimeout } from 'node:timers/promises';
import { type Figure, ms, peakMemory, timed } from './figure.ts';
import { type Place, type Served, served } from './processes.ts';
import { measureScreens, openOverview } from './screens.ts';
import { busiestJob, measureTurns, playTurn } from './turns.ts';
import { atRest, onScreen } from './waiting.ts';

/** Long enough for one of the watcher's sweeps of the full home. */
const IDLE_MS = 61_000;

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
  await onScreen(first, 'a record with uses', async () => (await first.api.overview.read()).used);
  await openOverview(first.api);
  const useful = performance.now() - began;
  const [reports, before] = [first.heard.progress, await episodeCount(first)];
  await first.stop();
  const second = await served(place);
  const after = await episodeCount(second);
  const rest = await timed(() => watchToTheEnd(second));
  const { peak_bytes } = await second.usage();
  await second.stop();
  return [
    {
      work: 'first useful screen',
      measured: `${ms(useful)} (${before} episodes, ${reports} progress reports; ${after} after a restart)`,
      target: '3.0 s',
      met: useful <= 3000 && after >= before,
    },
    { work: '`serve` finishes the index and the background work', measured: ms(rest) },
    peakMemory('`serve` through a first index', peak_bytes),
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
    await atRest(server, 2000);
    yield await measureTurns(server, place.home);
    const job = busiestJob(place.home);
    yield await measureScreens(server, () => playTurn(server, place.home, job));
    yield await measureIdle(server);
    yield [peakMemory('`serve`', (await server.usage()).peak_bytes)];
  } finally {
    await server.stop();
  }
}
