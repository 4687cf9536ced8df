import { historyOf, job } from '../lifelike/history.ts';
import { addHistories } from '../lifelike/home.ts';
import { NOW } from './homes.ts';

const PROMPT = 'Run `bin/tanks`. Warn me if a tank is above 90%.';

/** Of 20 runs, 10 find the pump idle, and the model says so in 4. 7 are routine, 2 have a full tank and 1 a leak. */
const tanks = job({
  name: 'Tank watch',
  every: 60,
  runs: 20,
  prompts: [PROMPT],
  news: {},
  start: () => {
    let n = -1;
    return (run) => {
      const stamp = new Date(run.occasion.at.getTime() - 600_000).toISOString().slice(0, 19);
      if (++n % 2 === 0) {
        run.shell('bin/tanks', '');
        run.reply = n < 8 ? 'The pump is idle.' : '[SILENT]';
        return;
      }
      const level = { 5: 97, 9: 95 }[n] ?? 50 + n;
      const lines = [`north: ${level}% (filling)`, `cycle ${100 + n}, read at ${stamp}Z`];
      run.shell('bin/tanks', [...lines, ...(n === 13 ? ['LEAK in the east pipe'] : [])].join('\n'));
      run.reply = level > 90 || n === 13 ? 'The tanks need a look.' : `The north tank stands at ${level}%.`;
    };
  },
});

/** Adds a job's runs to a home, and gives a reflex of two branches for it, laid out by hand. */
export function addTankWatch(home: string, workdir: string): string {
  const history = historyOf(tanks, { seed: 1, end: NOW, workdir, outages: false });
  addHistories(home, [history]);
  return `format: 2
name: tank-watch
when:
  requests: [ "${PROMPT}" ]
  scope: { cron_job: "${history.id}", cwd: ${workdir} }
steps:
  - { id: tanks, tool: terminal, args: { command: bin/tanks } }

branches:
  # The pump is off.
  - when: { tanks: { empty: true } }
    answer: silent
    or: The pump is idle.
  - when:
      tanks:
        lines: 2
        shapes:
          - "north: {{north}}% ({{state}})" # The big one.
          # From the controller.
          - "cycle {{cycle}}, read at {{read}}"
        values:
          north: { type: number, min: 40, max: 75 } # As in winter.
          state: { type: word, of: [ filling, steady ] }
          cycle: { type: number }
          read: { type: time, format: "%Y-%m-%dT%H:%M:%S%z", age: { min: 0, max: 1800 } }
    answer: North is at {{tanks.north}}%.
`;
}
