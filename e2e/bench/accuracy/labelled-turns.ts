import { judge } from '../../../engine/outcomes/judge.ts';
import { calibration } from './calibration.ts';
import { dataSets, readJsonLines } from './data.ts';
import { episodesOf, type Run } from './runs.ts';
import { type Section, share } from './section.ts';

/** Such sets are written with many failures. For calibration they are weighted to the share that the desk assumes. */
const FAILURE_SHARE = 0.2;

export const labelledTurns: Section = {
  title: "Labelled turns: the outcome of each conversation's first turn",
  run({ data, miss }) {
    const turns = dataSets(data, 'turns')
      .flatMap(({ path }) => readJsonLines<Run>(path))
      .flatMap((run) => {
        const [first, ...following] = episodesOf(run);
        return first ? { label: run.label, request: first.request, ...judge(first, following) } : [];
      });
    if (turns.length === 0) return [];
    for (const { label, outcome, request } of turns) {
      if (label !== outcome) miss(`${label} judged ${outcome}: ${JSON.stringify(request.slice(-80))}`);
    }
    const count = (label: Run['label'], outcome?: string): number =>
      turns.filter((turn) => turn.label === label && (!outcome || turn.outcome === outcome)).length;
    const [failures, successes, found] = [count('failure'), count('success'), count('failure', 'failure')];
    const missed = count('failure', 'success');
    return [
      share('failure precision', found, found + count('success', 'failure'), 0.85),
      share('failure recall', found, failures, 0.65),
      {
        ...share('failures called a success', missed, failures),
        target: '≤ 20%',
        met: missed <= 0.2 * failures,
      },
      share('successes recognised', count('success', 'success'), successes, 0.8),
      ...calibration(
        turns.map(({ label, probability }) => ({
          probability,
          succeeded: label === 'success',
          weight: label === 'success' ? (1 - FAILURE_SHARE) / successes : FAILURE_SHARE / failures,
        })),
      ),
    ];
  },
};
