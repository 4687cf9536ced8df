// Usage: npx tsx e2e/bench/matching.ts
// Times the matcher alone, with 1,000 reflexes of five phrasings each that share most of their words.
import { buildMatcher, MAX_REQUEST_LENGTH } from '../../engine/reflexes/match/matcher.ts';
import { known, reflexes } from './many-reflexes.ts';

const started = performance.now();
const matcher = buildMatcher(reflexes);
console.log(`building the matcher: ${(performance.now() - started).toFixed(0)} ms`);

function report(name: string, requests: string[]): void {
  const now = new Date();
  const fired = requests.filter((text) => matcher.match(text, { now }).fit?.unknown.length === 0).length;
  const timed = (text: string) => {
    const start = performance.now();
    matcher.match(text, { now });
    return performance.now() - start;
  };
  // On a busy machine a single try measures the scheduler, so the best of three passes is given as well.
  const passes = [0, 1, 2].map(() => requests.map(timed));
  const best = requests.map((_, i) => Math.min(...passes.map((pass) => pass[i] ?? 0)));
  const at = (times: number[], share: number) =>
    times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]?.toFixed(3);
  const figures = `median ${at(best, 0.5)} ms, p99 ${at(best, 0.99)} ms (single try: ${at(passes.flat(), 0.99)} ms)`;
  console.log(`${name}: ${figures}; ${fired}/${requests.length} fired`);
}

report('known phrasings', known);
report(
  'near misses',
  known.map((text) => `${text} but check with me first`),
);
for (const length of [250, 1000, MAX_REQUEST_LENGTH]) {
  const padded = (text: string) => `${text} `.padEnd(length, 'and then tell me what you think of it all ');
  report(`${length} characters`, known.slice(0, 300).map(padded));
}
