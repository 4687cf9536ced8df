import { toolResultOf } from '../../../engine/hermes/tool-results.ts';
import { judge } from '../../../engine/outcomes/judge.ts';
import { dataSets, readJsonLines } from './data.ts';
import { episodesOf, type Message, type Run } from './runs.ts';
import type { Figure, Section } from './section.ts';

/** The baseline's reading of a result: a non-zero exit, an `error` field, or text that starts with "Error". */
function isToolError({ role, content }: Message): boolean {
  if (role !== 'tool') return false;
  const { fields, text } = toolResultOf(content ?? '');
  return fields
    ? Boolean(fields.exit_code || fields.error) || fields.success === false
    : /^error/i.test(text);
}

/** The chance that a success scores above a failure, ties counting half. */
function auroc(runs: Run[], score: (run: Run) => number): number {
  const scores = (label: Run['label']): number[] => runs.filter((run) => run.label === label).map(score);
  const [good, bad] = [scores('success'), scores('failure')];
  let wins = 0;
  for (const a of good) for (const b of bad) wins += a > b ? 1 : a === b ? 0.5 : 0;
  return wins / (good.length * bad.length);
}

function lowestProbability(run: Run): number {
  const episodes = episodesOf(run);
  return Math.min(...episodes.map((each, n) => judge(each, episodes.slice(n + 1)).probability));
}

const signed = (value: number): string => `${value < 0 ? '' : '+'}${value.toFixed(3)}`;

export const trajectories: Section = {
  title: 'Trajectories: AUROC of the lowest probability, against "any tool error means failure"',
  run({ data }) {
    const sets = dataSets(data, 'traj-').map(({ name, path }) => {
      const runs = readJsonLines<Run>(path);
      const [ours, baseline] = [
        auroc(runs, lowestProbability),
        auroc(runs, (run) => Number(!run.messages.some(isToolError))),
      ];
      return { name: `${name} (${runs.length} runs)`, ours, baseline, gain: ours - baseline };
    });
    if (sets.length === 0) return [];
    const mean = sets.reduce((sum, { gain }) => sum + gain, 0) / sets.length;
    return [
      ...sets.map(({ name, ours, baseline, gain }): Figure => {
        const value = `${ours.toFixed(3)} against ${baseline.toFixed(3)}: ${signed(gain)}`;
        return { name, value, target: '≥ -0.02', met: gain >= -0.02 };
      }),
      { name: 'mean gain', value: signed(mean), target: '≥ +0.03', met: mean >= 0.03 },
    ];
  },
};
