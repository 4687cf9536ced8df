import type { Lineage } from '../../../engine/confidence/lineage.ts';
import { inheritedFrom, NO_USES, scoreOf, type Tally } from '../../../engine/confidence/posterior.ts';
import { loadLineage } from '../../../engine/confidence/skill-versions.ts';
import { mean } from '../../../engine/confidence/statistics.ts';
import { summariesOf } from '../../../engine/confidence/summaries.ts';
import { isJudged } from '../../../engine/confidence/use.ts';
import type { Figure, IndexedHome, Section } from './section.ts';

interface Prediction {
  confidence: number;
  plain_rate: number;
  succeeded: boolean;
}

/** What each said before a judged use, from earlier uses alone. A skill's first use has no plain rate, so is left out. */
function predictionsOf({ placed }: Lineage): Prediction[] {
  const predictions: Prediction[] = [];
  const tallies = new Map<string, Tally>();
  let [latest, successes, judged] = [NO_USES, 0, 0];
  for (const { use, edition, tally } of placed) {
    const succeeded = use.outcome === 'success';
    if (isJudged(use) && judged > 0) {
      const confidence = scoreOf(tallies.get(edition.bytes) ?? inheritedFrom(latest));
      predictions.push({ confidence, plain_rate: successes / judged, succeeded });
    }
    judged += Number(isJudged(use));
    successes += Number(succeeded);
    latest = tally;
    tallies.set(edition.bytes, tally);
  }
  return predictions;
}

function predictionsIn({ desk }: IndexedHome): Prediction[] {
  return [...summariesOf(desk, 'skill').keys()].flatMap((name) =>
    predictionsOf(loadLineage(desk, { kind: 'skill', name })),
  );
}

function compared(name: string, predictions: Prediction[]): Figure {
  const brier = (by: 'confidence' | 'plain_rate') =>
    mean(predictions.map((one) => (one[by] - Number(one.succeeded)) ** 2));
  const [ours, plain] = [brier('confidence'), brier('plain_rate')];
  if (ours === null || plain === null) return { name, value: 'no cases' };
  return {
    name,
    value: `${ours.toFixed(4)} against ${plain.toFixed(4)} (${predictions.length} uses)`,
    met: ours < plain,
  };
}

export const confidence: Section = {
  title: 'Confidence: Brier score of the next outcome, against the plain success rate',
  run: ({ homes }) => {
    const each = homes.map((home) => ({ name: home.name, predictions: predictionsIn(home) }));
    return [
      {
        ...compared(
          'pooled',
          each.flatMap(({ predictions }) => predictions),
        ),
        target: 'lower',
      },
      ...each.map(({ name, predictions }) => ({ ...compared(name, predictions), met: undefined })),
    ];
  },
};
