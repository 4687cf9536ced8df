import { expect, test } from 'vitest';
import { homeLabel } from './home.ts';

const home = (path: string, name = 'default') => ({ name, path, sample: false });
const labels = (...homes: ReturnType<typeof home>[]) => homes.map((each) => homeLabel(each, homes));

test('only a lone root is called default', () => {
  const [own, work] = [home('/u/ann/.hermes'), home('/u/ann/.hermes/profiles/work', 'work')];
  expect(labels(own, work)).toEqual(['default', 'work']);
  expect(labels(home('/srv/marina'), home('/srv/shop/.hermes'))).toEqual(['marina', 'shop/.hermes']);
});
