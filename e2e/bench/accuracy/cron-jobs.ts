import { RADIO_STATION } from '../../lifelike/radio-station.ts';
import { CREATIVE, type Fate, type Scored, scoreJobs } from '../../lifelike/score.ts';
import { type Figure, type Section, share } from './section.ts';

const ROUTINE: Fate[] = ['served', 'to_model', 'misreported'];
const NEWS: Fate[] = ['handed_over', 'told', 'missed'];

const count = (runs: Scored[], ...fates: Fate[]): number =>
  runs.filter(({ fate }) => fates.includes(fate)).length;

const isCreative = ({ news }: Scored): boolean => news === CREATIVE;

function never(name: string, runs: Scored[], fate: Fate, among: Fate[]): Figure {
  const cases = count(runs, fate);
  return { name, value: `${cases} of ${count(runs, ...among)}`, target: 'none', met: cases === 0 };
}

function part(name: string, runs: Scored[]): Figure {
  const { value } = share(name, count(runs, 'served'), count(runs, ...ROUTINE));
  return { name: `  ${name}`, value: `${value}; missed ${count(runs, 'missed')} of ${count(runs, ...NEWS)}` };
}

export const cronJobs: Section = {
  title: 'Cron jobs',
  async run({ seeds, miss }) {
    const all: (Scored & { seed: number })[] = [];
    for (const seed of seeds) {
      for (const quarter of [1, 2, 3]) {
        const runs = await scoreJobs(RADIO_STATION, seed, quarter / 4, (quarter + 1) / 4);
        all.push(...runs.map((run) => ({ ...run, seed })));
      }
    }
    for (const { seed, job, news, fate, account } of all)
      if (fate === 'missed' || fate === 'misreported' || fate === 'to_model')
        miss(`${fate}: seed ${seed}, ${job}, ${news ?? 'routine'}, ${account}`);
    const [creative, plain] = [all.filter(isCreative), all.filter((run) => !isCreative(run))];
    const served = count(all, 'served');
    return [
      share('routine runs served with no model', served, count(all, ...ROUTINE), 0.8),
      never('news missed', plain, 'missed', NEWS),
      never('runs of creative jobs answered', creative, 'missed', NEWS),
      never('routine runs misreported', all, 'misreported', ROUTINE),
      share('news told by a branch of its own', count(plain, 'told'), count(plain, ...NEWS)),
      share('served, counting runs under an edited prompt', served, count(all, ...ROUTINE, 'untaught')),
      ...seeds.map((seed) =>
        part(
          `seed ${seed}`,
          plain.filter((run) => run.seed === seed),
        ),
      ),
      ...RADIO_STATION.map(({ name }) =>
        part(
          name,
          all.filter(({ job }) => job === name),
        ),
      ),
    ];
  },
};
