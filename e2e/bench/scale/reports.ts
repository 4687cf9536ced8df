import { statSync } from 'node:fs';
import { join } from 'node:path';
import { chosenHome } from '../../../engine/api/launch.ts';
import { deskFolder } from '../../../engine/store/desk.ts';
import { PARTS } from '../../../engine/store/migrate.ts';
import { hermesInsights, readFloor } from './baselines.ts';
import { type Figure, megabytes, ms, quantile, repeated } from './figure.ts';
import { MOST_MEMORY } from './live.ts';
import { command, type Place } from './processes.ts';

/** Hermes's default, and all of a generated home. */
const WINDOWS = [30, 365];
const RUNS = 5;

export async function measureFirstIndex(place: Place): Promise<Figure[]> {
  // The first reading fills the system's file cache, for the floor and the index alike.
  readFloor(place.home);
  const floor = readFloor(place.home);
  const { wall_ms, cpu_ms, peak_bytes } = await command(place, 'insights');
  const floors = wall_ms / floor.wall_ms;
  return [
    {
      work: 'first index',
      measured: `${ms(wall_ms)}, ${floors.toFixed(1)} floors (CPU ${ms(cpu_ms)})`,
      baseline: `floor ${ms(floor.wall_ms)} (CPU ${ms(floor.cpu_ms)})`,
      target: '3 floors',
      met: floors <= 3,
    },
    {
      work: 'peak memory, first index',
      measured: megabytes(peak_bytes),
      target: megabytes(MOST_MEMORY),
      met: peak_bytes <= MOST_MEMORY,
    },
  ];
}

export function measureInsights(place: Place, hermes: string | null): Promise<Figure[]> {
  return repeated(WINDOWS.length, async (at) => {
    const days = WINDOWS[at] ?? 0;
    const runs = await repeated(RUNS, async () => ({
      ours: (await command(place, 'insights', '--days', String(days))).wall_ms,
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
  const theirs = size(join(place.home, 'state.db'));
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
