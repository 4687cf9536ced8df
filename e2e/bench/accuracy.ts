import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { program } from 'commander';
import { table } from '../../cli/terminal.ts';
import { directClient } from '../../engine/api/client.ts';
import { openDesk } from '../../engine/store/desk.ts';
import { E2E, NOW, scratchHome } from '../support/homes.ts';
import { confidence } from './accuracy/confidence.ts';
import { cronJobs } from './accuracy/cron-jobs.ts';
import { episodesAndOutcomes } from './accuracy/episodes.ts';
import { reflexes } from './accuracy/reflexes.ts';
import { requestSets } from './accuracy/requests.ts';
import type { Figure, IndexedHome, Section } from './accuracy/section.ts';
import { labelledTurns } from './accuracy/labelled-turns.ts';
import { wording } from './accuracy/wording.ts';
import { trajectories } from './accuracy/trajectories.ts';
import type { Truth } from './accuracy/truth.ts';

const SECTIONS: Section[] = [
  cronJobs,
  episodesAndOutcomes,
  labelledTurns,
  wording,
  trajectories,
  confidence,
  reflexes,
  requestSets,
];

const options = program
  .description('Measures accuracy against its targets. Exits with 1 if one is missed.')
  .option('--homes <dir...>', 'recorded homes, each with a truth.json (default: those in e2e/homes)')
  .option('--data <dir>', 'a folder of traj-*, turns* and req-* data sets')
  .option('--seeds <n...>', 'the seeds of the generated cron histories', ['1', '2', '3', '4', '5'])
  .option('--only <text>', 'only the sections with this in their title')
  .option('--misses', 'list the cases that were got wrong')
  .parse()
  .opts<{ homes?: string[]; data?: string; seeds: string[]; only?: string; misses?: boolean }>();

const recorded = join(E2E, 'homes');
const folders = options.homes ?? readdirSync(recorded).map((name) => join(recorded, name));
const wanted = [...folders.map((folder) => join(folder, 'truth.json')), options.data ?? '.'];
for (const path of wanted) if (!existsSync(path)) program.error(`${path} does not exist.`, { exitCode: 2 });

const seeds = options.seeds.map(Number);
if (!seeds.every(Number.isInteger)) program.error('--seeds takes whole numbers.', { exitCode: 2 });

async function indexedCopy(folder: string): Promise<IndexedHome> {
  const scratch = scratchHome(resolve(folder));
  const desk = openDesk(scratch.data, { name: 'default', path: scratch.home, sample: false }, () => NOW);
  process.once('exit', () => {
    desk.store.close();
    scratch.remove();
  });
  const api = directClient(desk, { kind: 'operator', name: 'benchmark' });
  for (const { message } of (await api.app.refresh()).problems) console.error(`${folder}: ${message}`);
  const truth = JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8')) as Truth;
  return { name: basename(folder), desk, api, work: scratch.work, truth };
}

function printed(figures: Figure[]): string {
  return table(
    figures,
    [
      { title: 'figure', cell: ({ name }) => name },
      { title: 'measured', cell: ({ value }) => value },
      { title: 'target', cell: ({ target }) => target ?? '' },
      { title: '', cell: ({ met }) => (met === undefined ? '' : met ? 'met' : 'MISSED') },
    ],
    'Not measured: its input was not given.',
  );
}

process.setMaxListeners(0);
const homes: IndexedHome[] = [];
for (const folder of folders) homes.push(await indexedCopy(folder));
console.log(`Homes: ${homes.map(({ name }) => name).join(', ')}`);

for (const section of SECTIONS) {
  if (options.only && !section.title.toLowerCase().includes(options.only.toLowerCase())) continue;
  console.log(`\n${section.title}`);
  const miss = (line: string): void => (options.misses ? console.log(`  ${line}`) : undefined);
  const figures = await section.run({ homes, data: options.data, seeds, miss });
  console.log(printed(figures));
  if (figures.some(({ met }) => met === false)) process.exitCode = 1;
}
