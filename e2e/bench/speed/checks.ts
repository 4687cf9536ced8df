import { checkOutput } from '../../../engine/reflexes/program/checks/output.ts';
import { Checks } from '../../../shared/reflex/checks.ts';
import { Dice } from '../../support/dice.ts';
import { clocked, type Figure, ms, quantile } from '../scale/figure.ts';

const BYTES = 50_000;
const TRIES = 300;
const TARGET_MS = 5;
const NOW = new Date('2026-12-25T12:00:00Z');
const STATES = ['idle', 'sending', 'draining'];

interface Item {
  host: string;
  state: string;
  load: number;
  seen: string;
}

interface Form {
  name: string;
  print: (items: Item[]) => string;
  checks: Checks;
}

const values = {
  host: { type: 'id', like: ['relay-#'] },
  state: { type: 'word', of: STATES },
  load: { type: 'number', min: 0, max: 100 },
  seen: { type: 'time', format: '%Y-%m-%dT%H:%M:%S%z', age: { min: 0, max: 3600 } },
};

const FORMS: Form[] = [
  {
    name: 'text',
    print: (items) =>
      items.map(({ host, state, load, seen }) => `${seen}  ${host}  ${state}  load=${load}%`).join('\n'),
    checks: Checks.parse({
      lines: { min: 100, max: 2000 },
      // The one that fits comes last.
      shapes: ['{{host}} joined', '{{seen}} {{host}} left', '{{seen}} {{host}} {{state}} load={{load}}%'].map(
        (line) => ({ line }),
      ),
      values,
    }),
  },
  {
    name: 'JSON',
    print: (relays) => JSON.stringify({ ok: true, relays }),
    checks: Checks.parse({
      json: true,
      lines: { min: 100, max: 2000 },
      shapes: [
        'ok: true',
        { line: 'relays[] host: "{{host}}", load: {{load}}, seen: "{{seen}}", state: "{{state}}"' },
      ],
      values,
    }),
  },
];

function outputOf({ print }: Form, dice: Dice): string {
  const items: Item[] = [];
  const item = (): Item => ({
    host: `relay-${dice.between(1, 9999)}`,
    state: dice.pick(STATES),
    load: dice.between(0, 1000) / 10,
    seen: new Date(NOW.getTime() - dice.between(1, 3000) * 1000).toISOString().replace('.000', ''),
  });
  while (print(items).length < BYTES) items.push(...Array.from({ length: 10 }, item));
  return print(items);
}

function measure(form: Form): Figure {
  const dice = new Dice(1);
  const outputs = Array.from({ length: 10 }, () => outputOf(form, dice));
  const tries = Array.from({ length: TRIES }, (_, n) => {
    const output = { text: outputs[n % outputs.length] ?? '', exit: 0, whole: true };
    const { result, ...taken } = clocked(() => checkOutput(form.checks, output, { values: {}, now: NOW }));
    const failed = result.checks.find(({ passed }) => !passed);
    if (failed) throw new Error(`The ${form.name} output should be accepted: ${failed.check}.`);
    return taken;
  });
  const [times, cpus] = [tries.map(({ time }) => time), tries.map(({ cpu }) => cpu)];
  const median = quantile(times, 0.5);
  return {
    work: `checking 50 KB of ${form.name}`,
    measured: `median ${ms(median)} (of CPU ${ms(quantile(cpus, 0.5))}; p95 ${ms(quantile(times, 0.95))}; the first ${ms(times[0] ?? 0)})`,
    target: `${TARGET_MS} ms`,
    met: median <= TARGET_MS,
  };
}

/** Every line holds an id, a word, a number and a time, and is accepted. */
export const measureChecks = (): Figure[] => FORMS.map(measure);
