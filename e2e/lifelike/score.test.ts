import { expect, it } from 'vitest';
import { RADIO_STATION } from './radio-station.ts';
import { type Fate, scoreJobs } from './score.ts';

it("taught half of each job's runs, the desk serves most routine ones that follow, and misses no news", async () => {
  const runs = await scoreJobs(RADIO_STATION, 1, 0.5, 1);
  const ofFate = (wanted: Fate): typeof runs => runs.filter(({ fate }) => fate === wanted);

  expect([...ofFate('missed'), ...ofFate('misreported')]).toEqual([]);
  expect(ofFate('handed_over').length).toBeGreaterThan(50);
  expect(ofFate('served').length).toBeGreaterThan(4 * ofFate('to_model').length);
});
