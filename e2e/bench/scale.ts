// Usage: npm run bench -- [--size tenth|full|SESSIONS]... [--keep FOLDER] [--hermes PROGRAM] [--brief] [--routing]
// Measures the built command on generated homes. With --keep, the homes stay in FOLDER for the next run.
// The budgets are for the full home. Of several sizes, the smaller ones only show whether the first index is linear.
// --brief measures only the first index. --routing adds the router among 1,000 reflexes, which takes minutes.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { venv } from '../hermes/venv.ts';
import { FULL_SIZE, generateHome } from './generate-home.ts';
import { type Figure, row } from './scale/figure.ts';
import { measureFirstScreen, measureLive } from './scale/live.ts';
import type { Place } from './scale/processes.ts';
import {
  type FirstIndex,
  linearity,
  measureFirstIndex,
  measureInsights,
  measureSize,
} from './scale/reports.ts';
import { measureRouting } from './scale/routing.ts';

const SIZES: Record<string, number> = { tenth: FULL_SIZE.sessions / 10, full: FULL_SIZE.sessions };

const { values: options } = parseArgs({
  options: {
    size: { type: 'string', multiple: true, default: Object.keys(SIZES) },
    keep: { type: 'string' },
    hermes: { type: 'string' },
    brief: { type: 'boolean' },
    routing: { type: 'boolean' },
  },
});

function sessionsIn(size: string): number {
  const sessions = SIZES[size] ?? Number(size);
  if (Number.isInteger(sessions) && sessions >= 100) return sessions;
  throw new Error(`--size ${size}: give tenth, full, or a number of sessions from 100 up.`);
}

function homeOf(folder: string, sessions: number): string {
  const home = join(folder, `home-${sessions}`);
  if (existsSync(home)) return home;
  console.error(`Generating ${sessions} sessions in ${home} (about ${Math.ceil(sessions / 12)} MB)`);
  // A home that was only half made must not be reused.
  rmSync(`${home}.part`, { recursive: true, force: true });
  generateHome(`${home}.part`, sessions);
  renameSync(`${home}.part`, home);
  return home;
}

/** What follows a first index in `place`. */
async function* figuresOn(place: Place): AsyncIterable<Figure[]> {
  yield await measureInsights(place, options.hermes ?? venv?.hermes ?? null);
  rmSync(place.data, { recursive: true });
  yield await measureFirstScreen(place);
  yield* measureLive(place);
  yield measureSize(place);
  if (options.routing) yield measureRouting(place);
}

const print = (figures: Figure[]): void => console.log(figures.map(row).join('\n'));

const load = (): string => (loadavg()[0] ?? 0).toFixed(1);

const sizes = options.size.map(sessionsIn).sort((a, b) => a - b);
const scratch = mkdtempSync(join(tmpdir(), 'reflex-desk-bench-'));
const folder = resolve(options.keep ?? scratch);
mkdirSync(folder, { recursive: true });
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
let smallest: FirstIndex | undefined;
try {
  for (const sessions of sizes) {
    const place = { home: homeOf(folder, sessions), data: join(scratch, `data-${sessions}`) };
    console.log(`\n${sessions} sessions; load ${load()} at the start\n`);
    console.log('| work | measured | baseline | target | |\n| --- | --- | --- | --- | --- |');
    const { figures, wall_ms } = await measureFirstIndex(place);
    const isLargest = sessions === sizes.at(-1);
    print(
      isLargest ? figures : figures.map(({ work, measured, baseline }) => ({ work, measured, baseline })),
    );
    if (smallest) print([linearity(smallest, { sessions, wall_ms })]);
    smallest ??= { sessions, wall_ms };
    if (isLargest && !options.brief) for await (const more of figuresOn(place)) print(more);
    console.log(`\nload ${load()} at the end`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
