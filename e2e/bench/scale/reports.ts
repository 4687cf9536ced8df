import { statSync } from 'node:fs';
import { join } from 'node:path';
import { chosenHome } from '../../../engine/app/launch.ts';
import { deskFolder } from '../../../engine/store/desk.ts';
import { PARTS } from '../../../engine/store/migrate.ts';
import { bytesInUse, hermesInsights, readFloor, warmSessions } from './baselines.ts';
import { type Figure, megabytes, ms, peakMemory, quantile, repeated } from './figure.ts';
import { command, type Place, timeCommand } from './processes.ts';

/** Hermes's default, and all of a generated home. */
const WINDOWS = [30, 365];
const RUNS = 3;
const MOST_FLOORS = 5;
const LEAST_SPEEDUP = 5;
/** The machine's speed varies by about this much from one run to the next. */
const MOST_GROWTH = 1.25;

export interface FirstIndex {
  sessions: number;
  wall_ms: number;
}

export async function measureFirstIndex(place: Place): Promise<{ figures: Figure[]; wall_ms: number }> {
  // The first reading fills the system's file cache.
  readFloor(place.home);
  const floor = readFloor(place.home);
  warmSessions(place.home);
  const { wall_ms, cpu_ms, disk_bytes, peak_bytes } = await command(place, 'insights');
  const floors = wall_ms / floor.wall_ms;
  const figure = {
    work: 'first index',
    measured: `${ms(wall_ms)}, ${floors.toFixed(2)} floors (CPU ${ms(cpu_ms)}; ${megabytes(disk_bytes)} from disk)`,
    baseline: `floor ${ms(floor.wall_ms)} (CPU ${ms(floor.cpu_ms)})`,
    target: `${MOST_FLOORS} floors`,
    met: floors <= MOST_FLOORS,
  };
  return { figures: [figure, peakMemory('first index', peak_bytes)], wall_ms };
}

/** A first index is linear if a session costs no more in a large home than in a small one. */
export function linearity(small: FirstIndex, large: FirstIndex): Figure {
  const each = ({ sessions, wall_ms }: FirstIndex): number => wall_ms / sessions;
  return {
    work: 'first index, for each session',
    measured: `${ms(each(large))} of ${large.sessions}`,
    baseline: `${ms(each(small))} of ${small.sessions}`,
    target: 'linear',
    met: each(large) <= each(small) * MOST_GROWTH,
  };
}

export function measureInsights(place: Place, hermes: string | null): Promise<Figure[]> {
  return repeated(WINDOWS.length, async (at) => {
    const days = WINDOWS[at] ?? 0;
    const ours = quantile(
      await repeated(RUNS, () => timeCommand(place, 'insights', '--days', String(days))),
      0.5,
    );
    const figure = { work: `\`insights --days ${days}\``, target: `${LEAST_SPEEDUP}× faster` };
    if (!hermes) return { ...figure, measured: ms(ours), baseline: 'no Hermes: pass --hermes' };
    // Its first run also compiles its Python, so the quicker of two counts.
    const theirs = Math.min(
      ...(await repeated(at === 0 ? 2 : 1, () => hermesInsights(hermes, place.home, days))),
    );
    return {
      ...figure,
      measured: `${ms(ours)}, ${(theirs / ours).toFixed(1)}× faster`,
      baseline: `\`hermes insights\` ${ms(theirs)}`,
      met: theirs >= LEAST_SPEEDUP * ours,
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
    },
  ];
}
