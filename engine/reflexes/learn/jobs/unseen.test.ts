import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sh } from '../../../../e2e/support/episode.ts';
import { taughtJob } from '../../../../e2e/support/job.ts';

const word = fc.stringMatching(/^[a-z]{3,8}$/);

const jobs = fc.record({
  names: fc.uniqueArray(word, { minLength: 4, maxLength: 4 }),
  strange: word.map((text) => `${text}Q`),
  low: fc.integer({ min: -50, max: 500 }),
  noise: fc.array(fc.integer({ min: 0, max: 60 }), { minLength: 41, maxLength: 41 }),
  json: fc.boolean(),
  writes: fc.boolean(),
  stamp: fc.constantFrom(
    (at) => at.toISOString(),
    (at) => at.toISOString().slice(0, 16).replace('T', ' '),
    (at) => at.toUTCString().slice(0, 25),
    (at) => at.toISOString().slice(11, 19),
    (at) => String(at.getTime() / 1000),
  ),
});

it('never stays silent or writes on an output outside what was seen', () => {
  fc.assert(
    fc.property(jobs, ({ names: [thing, state, gauge, item], strange, low, noise, json, writes, stamp }) => {
      const usual = (n, at) => ({
        state,
        value: low + noise[n],
        items: 1 + (n % 3),
        id: `k${n}x${noise[n]}`,
        time: stamp(at),
      });
      const runOf = ({ state: said, value, items, id, time }) => {
        const list = Array.from({ length: items }, () => item);
        const output = json
          ? JSON.stringify({ [thing]: said, [gauge]: value, list, ref_id: id, taken_at: time })
          : [`${thing} is ${said}`, `${gauge}: ${value}`, ...list, `ref ${id}`, `at ${time}`].join('\n');
        return { steps: [sh('./probe --list', output), ...(writes ? [sh('touch /srv/done')] : [])] };
      };
      const job = taughtJob('Keep watch.', 40, (n, at) => runOf(usual(n, at)));
      const seen = noise.slice(0, 40).map((each) => low + each);
      const next = (change) =>
        job.next((at, n) => runOf({ ...usual(n, at), value: seen[39], ...change(at, n) }));
      fc.pre(next(() => ({}))?.state === 'answered');

      const halfAnHourAgo = (at) => new Date(at.getTime() - 1_800_000);
      for (const change of [
        () => ({ state: strange }),
        () => ({ id: strange }),
        () => ({ value: strange }),
        () => ({ items: 4 }),
        () => ({ items: 0 }),
        () => ({ value: Math.max(...seen) + 1 }),
        () => ({ value: Math.min(...seen) - 1 }),
        (at) => ({ time: stamp(halfAnHourAgo(at)) }),
        (at, n) => ({ id: usual(n - 1, at).id }),
      ]) {
        expect(next(change)).toMatchObject({ state: 'handed_over', answer: null, played: { length: 1 } });
      }
    }),
    { seed: 16, numRuns: 30, maxSkipsPerRun: 0.2 },
  );
});
