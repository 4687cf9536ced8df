// npx tsx e2e/bench/inbox.ts: the inbox with 500 skills and 200 staged writes, and how often the guard rolls back.
import { directClient } from '../../engine/api/client.ts';
import { PIPELINE } from '../../engine/indexing/pipeline.ts';
import { isClearlyWorse } from '../../engine/review/clearly-worse.ts';
import { openDesk } from '../../engine/store/desk.ts';
import { WHOLE_PASS } from '../../engine/store/pass.ts';
import { scratchHome } from '../support/homes.ts';
import { putFile, skillText, stage } from '../support/staged-files.ts';

let seed = 1;
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));

async function measure(name: string, runs: number, work: (run: number) => unknown): Promise<void> {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  for (let run = 0; run < runs; run++) await work(run);
  const { user, system } = process.cpuUsage(cpu);
  const each = (ms: number): string => (ms / runs).toFixed(1);
  console.log(`${name}: ${each(performance.now() - start)} ms, ${each((user + system) / 1000)} ms of CPU`);
}

const INBOX_STAGES = ['Reading staged writes', 'Offering candidates', 'Comparing versions'];

async function speed(): Promise<void> {
  const { home, data, remove } = scratchHome();
  const desk = openDesk(data, { name: 'default', path: home, sample: false });
  const { app, inbox } = directClient(desk, { kind: 'operator', name: 'bench' });
  const word = (): string => `w${Math.floor(20_000 * random() ** 3).toString(36)}`;
  times(500, (at) =>
    putFile(home, `skills/s${at}/SKILL.md`, skillText(`s${at}`, `${times(1200, word).join(' ')}\nEND\n`)),
  );
  await app.refresh();
  times(200, (at) =>
    stage(home, `p${at}`, { action: 'patch', name: `s${at}`, old_string: 'END', new_string: 'FIN' }),
  );
  const stages = async (): Promise<void> => {
    for (const one of PIPELINE) if (INBOX_STAGES.includes(one.name)) await one.run(desk, WHOLE_PASS);
  };
  await measure('taking in 200 records', 1, stages);
  await measure('a round with nothing new', 20, stages);
  await measure('the list', 20, () => inbox.list({}));
  await measure('one proposal', 20, (run) => inbox.review({ id: `p${run}` }));
  await measure('near-duplicates, first', 1, () => inbox.duplicates({ id: 'p0' }));
  await measure('near-duplicates, later', 20, (run) => inbox.duplicates({ id: `p${run}` }));
  await measure('an approval', 20, (run) => inbox.approve({ id: `p${run}` }));
  desk.store.close();
  remove();
}

/** One version has 15 uses; is the next rolled back within 40? */
function isRolledBack(before: number, after: number): boolean {
  const recordOf = (uses: boolean[]) => ({
    success_count: uses.filter(Boolean).length,
    failure_count: uses.filter((ok) => !ok).length,
  });
  const [old, uses] = [recordOf(times(15, () => random() < before)), times(40, () => random() < after)];
  return uses.some((_, at) => isClearlyWorse(recordOf(uses.slice(0, at + 1)), old, 4));
}

await speed();
for (const [before, after] of [
  [0.9, 0.9],
  [0.8, 0.8],
  [0.6, 0.6],
  [0.9, 0.5],
  [0.9, 0.3],
] as const) {
  const rolledBack = times(2000, () => isRolledBack(before, after)).filter(Boolean).length;
  console.log(
    `success ${before} then ${after}: rolled back in ${(rolledBack / 20).toFixed(1)}% of 2,000 trials`,
  );
}
