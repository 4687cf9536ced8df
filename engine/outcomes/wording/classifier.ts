// Multinomial logistic regression. The libraries for it want dense matrices or native code, and these features are sparse.
import { BUCKETS, featuresOf } from './features.ts';

export interface LabelledText {
  text: string;
  /** The place of its class. Class 0 is the ordinary one, which unfamiliar text falls into. */
  label: number;
}

const EPOCHS = 10;
const RATE = 0.1;
const DECAY = 0.003;
/** The log-odds of the ordinary class before any word is read. It is not learned: real text is mostly ordinary. */
const PRIOR = 1.5;

/** Between a sum, which would make any long sentence certain, and a mean, which would drown its one telling phrase. */
const scaleOf = (features: number[]): number => 2.5 / Math.sqrt(features.length);

function probabilities(weights: Float32Array, features: number[]): number[] {
  const classes = weights.length / BUCKETS;
  const scale = scaleOf(features);
  const odds: number[] = [];
  let total = 0;
  for (let label = 0; label < classes; label++) {
    let sum = 0;
    for (const feature of features) sum += weights[feature * classes + label] as number;
    const each = Math.exp(sum * scale + (label === 0 ? PRIOR : 0));
    odds.push(each);
    total += each;
  }
  return odds.map((each) => each / total);
}

/** The chance of each class. */
export const classify = (weights: Float32Array, text: string): number[] =>
  probabilities(weights, featuresOf(text));

/** Stochastic gradient descent, in an order that looks random and never changes. */
export function train(examples: LabelledText[], classes: number): Float32Array {
  const weights = new Float32Array(BUCKETS * classes);
  const rows = examples.map(({ text, label }) => ({ label, features: featuresOf(text), order: 0 }));
  let seed = 1;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const row of rows) row.order = seed = (seed * 48271) % 0x7fffffff;
    rows.sort((a, b) => a.order - b.order);
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const { label, features } of rows) {
      const scale = scaleOf(features);
      for (const [each, chance] of probabilities(weights, features).entries()) {
        const step = rate * scale * (Number(each === label) - chance);
        for (const feature of features) {
          const at = feature * classes + each;
          weights[at] = (weights[at] as number) * (1 - rate * DECAY) + step;
        }
      }
    }
  }
  return weights;
}
