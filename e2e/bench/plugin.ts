// What reflexes save, and what the plugin costs, in real Hermes with a scripted model. Build first.
// Usage: tsx e2e/bench/plugin.ts [--turns 24] [--latency-ms 1000]
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '../../cli/terminal.ts';
import { markSender } from '../../engine/episodes/people.ts';
import { approveReflex } from '../../engine/review/reflex/approval.ts';
import { GATEWAY_CONFIG, startGateway } from '../hermes/gateway.ts';
import { type Lab, openLab } from '../hermes/lab.ts';
import { follows, type Script, shell } from '../hermes/model.ts';
import { OPERATOR } from '../support/desk.ts';

const { values } = parseArgs({
  options: { turns: { type: 'string', default: '24' }, 'latency-ms': { type: 'string', default: '1000' } },
});
const [TURNS, LATENCY_MS] = [Number(values.turns), Number(values['latency-ms'])];
const TIMED_TURNS = 300;

const CLIENTS = ['Acme Tiles', 'Copperline', 'Dune Coffee', 'Fjord Bikes', 'Gallo Print'];

/** Three requests in four are routine; the fourth is new, and goes to the model either way. */
function request(n: number): string {
  const client = CLIENTS[n % CLIENTS.length];
  if (n % 4 === 3) return `what is in folder number ${n}?`;
  return n % 4 === 2 ? `Log ${20 + n} paid to ${client}` : `log ${1 + (n % 7)} hours on ${client}`;
}

const plans = follows([
  [
    /log (\d+) hours on (.+)/,
    ([, hours, client]) => [
      shell(`bin/hours "${client}" ${hours}`),
      shell('tail -n 3 data/hours.csv'),
      'Logged.',
    ],
  ],
  [
    /Log (\d+) paid to (.+)/,
    ([, sum, payee]) => [
      shell(`bin/books expense "${payee}" ${sum}`),
      shell('bin/books balance'),
      'Recorded.',
    ],
  ],
  [/what is in/, () => [shell('ls'), 'Nothing much.']],
]);
const script: Script = (asked) => setTimeout(LATENCY_MS).then(() => plans(asked));

/** Hermes's own defaults, which the tests switch off. */
const SIDE_CALLS_ON = { auxiliary: {}, skills: {}, memory: {} };

async function labWith(reflexes: boolean): Promise<Lab> {
  const lab = await openLab({ script, config: { ...GATEWAY_CONFIG, ...SIDE_CALLS_ON } }, 'v0.19.0');
  if (!reflexes) return lab;
  const { api, desk, work } = lab;
  markSender(desk, OPERATOR, { platform: 'testchat', sender: 'ada' }, true);
  await api.app.refresh();
  for (const { name, skill, yaml, episodes } of await api.candidates.list()) {
    if (name !== 'hours' && name !== 'log-expense') continue;
    approveReflex(desk, OPERATOR, {
      skill,
      yaml: yaml.replace('/home/op/work', work),
      origin: 'benchmark',
      reason: 'Benchmark',
    });
    await api.outcomes.verdict({ id: episodes.at(-1)?.id ?? '', outcome: 'success' });
    await api.app.refresh();
    await api.routing.move({ name, state: 'live', waive_shadow: 'Benchmark' });
  }
  await lab.install();
  await api.routing.setSwitch({ on: true });
  return lab;
}

async function workload(reflexes: boolean): Promise<Record<string, string | number>> {
  const lab = await labWith(reflexes);
  try {
    const say = startGateway(lab, lab.hermes);
    await say('/help', /help/i);
    const began = performance.now();
    for (let n = 0; n < TURNS; n++) await say(request(n), /Logged|Recorded|Nothing much|by the reflex/);
    const seconds = (performance.now() - began) / 1000;
    await setTimeout(3 * LATENCY_MS);
    const of = (kind: string) => lab.hermes.model.requests.filter((each) => each.kind === kind);
    const tokens = (kinds: string[]): number => kinds.flatMap(of).reduce((sum, each) => sum + each.tokens, 0);
    return {
      reflexes: reflexes ? 'with' : 'without',
      'reflex runs': (await lab.api.routing.savings({})).runs,
      'model calls': of('turn').length,
      tokens: tokens(['turn']),
      'wall time (s)': seconds.toFixed(1),
      titles: of('side').length,
      reviews: of('review').length,
      'side tokens': tokens(['side', 'review']),
    };
  } finally {
    await lab.close();
  }
}

async function timeTurns(
  { hermes }: Lab,
  label: string,
  say: (n: number) => string,
): Promise<Record<string, string>> {
  const requests = Array.from({ length: TIMED_TURNS }, (_, n) => say(n));
  const child = hermes.start('python', [
    join(import.meta.dirname, 'plugin_turns.py'),
    JSON.stringify(requests),
  ]);
  child.stderr.pipe(process.stderr);
  const times = (JSON.parse(await text(child.stdout)) as number[]).sort((a, b) => a - b);
  const at = (share: number): string => (times[Math.floor(times.length * share)] ?? Number.NaN).toFixed(2);
  return { 'a turn that is not served': label, 'median (ms)': at(0.5), 'p95 (ms)': at(0.95) };
}

async function overhead(): Promise<Record<string, string>[]> {
  const lab = await labWith(true);
  const unrelated = (n: number): string => `what is in folder number ${n}?`;
  try {
    const rows = [
      await timeTurns(lab, 'routing on, SLOW', unrelated),
      await timeTurns(lab, 'routing on, with a hint', (n) => `did I log ${n} hours on Acme Tiles?`),
    ];
    await lab.api.routing.setSwitch({ on: false });
    rows.push(await timeTurns(lab, 'routing off', unrelated));
    await lab.api.plugin.uninstall();
    return [...rows, await timeTurns(lab, 'no plugin', unrelated)];
  } finally {
    await lab.close();
  }
}

function print(rows: Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {}).map((title) => ({
    title,
    cell: (row: (typeof rows)[number]) => row[title],
  }));
  console.log(`${table(rows, columns, '')}\n`);
}

console.log(
  `${TURNS} turns in one chat; each model call takes ${LATENCY_MS} ms; a token is four characters.\n`,
);
if (TURNS > 0) print([await workload(false), await workload(true)]);
print(await overhead());
