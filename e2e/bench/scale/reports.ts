import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { chosenHome } from '../../../engine/app/launch.ts';
import { deskFolder } from '../../../engine/store/desk.ts';
import { PARTS } from '../../../engine/store/migrate.ts';
import { bytesInUse, hermesInsights, readFloor, warmSessions } from './baselines.ts';
import { type Figure, megabytes, ms, peakMemory, quantile, repeated } from './figure.ts';
import { command, type Place, timeCommand } from './processes.ts';

/** Hermes's default, and all of a generated home. */
const WINDOWS = [30, 365];
const RUNS = 5;
const FIRST_INDEXES = 5;

export async function measureFirstIndex(place: Place): Promise<Figure[]> {
  // The first reading fills the system's file cache.
  readFloor(place.home);
  let before = readFloor(place.home);
  const runs = await repeated(FIRST_INDEXES, async () => {
    rmSync(place.data, { recursive: true, force: true });
    warmSessions(place.home);
    const run = await command(place, 'insights');
    // A machine's speed drifts, so each run is held against the floors on both sides of it.
    const after = readFloor(place.home);
    const [floor_ms, floor_cpu_ms] = [
      (before.wall_ms + after.wall_ms) / 2,
      (before.cpu_ms + after.cpu_ms) / 2,
    ];
    before = after;
    return { ...run, floor_ms, floor_cpu_ms, floors: run.wall_ms / floor_ms };
  });
  const ratios = runs.map(({ floors }) => floors);
  const median = runs[ratios.indexOf(quantile(ratios, 0.5))] as (typeof runs)[number];
  const peak = Math.max(...runs.map(({ peak_bytes }) => peak_bytes));
  return [
    {
      work: 'first index',
      measured: `${ms(median.wall_ms)}, ${median.floors.toFixed(2)} floors (CPU ${ms(median.cpu_ms)}; ${megabytes(median.disk_bytes)} from disk; each run: ${ratios.map((ratio) => ratio.toFixed(2)).join(', ')})`,
      baseline: `floor ${ms(median.floor_ms)} (CPU ${ms(median.floor_cpu_ms)})`,
      target: '3 floors',
      met: median.floors <= 3,
    },
    peakMemory('first index', peak),
  ];
}

export function measureInsights(place: Place, hermes: string | null): Promise<Figure[]> {
  return repeated(WINDOWS.length, async (at) => {
    const days = WINDOWS[at] ?? 0;
    const runs = await repeated(RUNS, async () => ({
      ours: await timeCommand(place, 'insights', '--days', String(days)),
      theirs: hermes ? await hermesInsights(hermes, place.home, days) : Number.NaN,
    }));
    const median = (whose: 'ours' | 'theirs') =>
      quantile(
        runs.map((run) => run[whose]),
        0.5,
      );
    const [ours, theirs] = [median('ours'), median('theirs')];
    const figure = { work: `\`insights --days ${days}\``, target: '10× faster' };
    if (!hermes) return { ...figure, measured: ms(ours), baseline: 'no Hermes: pass --hermes' };
    return {
      ...figure,
      measured: `${ms(ours)}, ${(theirs / ours).toFixed(1)}× faster`,
      baseline: `\`hermes insights\` ${ms(theirs)}`,
      met: theirs >= 10 * ours,
    };
  });
}

export function measureSize(place: Place): Figure[] {
  const size = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const folder = deskFolder(place.data, chosenHome(place));
  const ours = Object.values(PARTS)
    .flatMap(({ file }) => [file, `${file}-wal`])
    .reduce((sum, file) => sum + size(join(folder, file)), 0);
  const theirs = bytesInUse(place.home);
  return [
    {
      work: "the desk's databases",
      measured: `${megabytes(ours)}, ${((100 * ours) / theirs).toFixed(1)}%`,
      baseline: `\`state.db\` ${megabytes(theirs)}`,
      target: '15%',
      met: ours <= 0.15 * theirs,
    },
  ];
}
