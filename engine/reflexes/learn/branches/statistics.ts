export interface Extent {
  min: number;
  max: number;
}

export function extent(numbers: number[]): Extent {
  return {
    min: numbers.reduce((a, b) => Math.min(a, b), Infinity),
    max: numbers.reduce((a, b) => Math.max(a, b), -Infinity),
  };
}

export function share<T>(items: T[], has: (item: T) => boolean): number {
  return items.length === 0 ? 0 : items.filter(has).length / items.length;
}

export function quantile(numbers: number[], q: number): number {
  return numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) * q)] ?? 0;
}

/** A surprise of 7 comes about by chance less than once in a thousand. */
export const UNLIKELY = 7;
const TIMES_AS_OFTEN = 4;

/**
 * How unlikely it is that `hits` of a part's `size` runs show a trait by chance, when `allHits` of `all` do: minus the
 * logarithm of Chernoff's bound. It is 0 unless the trait is several times as common in the part as outside it.
 */
export function surprise(hits: number, size: number, allHits: number, all: number): number {
  if (size === 0 || size === all) return 0;
  const [inside, overall] = [hits / size, allHits / all];
  if (hits === 0 || inside < (TIMES_AS_OFTEN * (allHits - hits)) / (all - size)) return 0;
  const rest = inside === 1 ? 0 : (1 - inside) * Math.log((1 - inside) / (1 - overall));
  return size * (inside * Math.log(inside / overall) + rest);
}

/** Whether the trait gathers in one of the groups into which `groupOf` puts the items. */
export function gathers<T>(items: T[], has: (item: T) => boolean, groupOf: (item: T) => unknown): boolean {
  const groups = new Map<unknown, { hits: number; size: number }>();
  let allHits = 0;
  for (const item of items) {
    const key = groupOf(item);
    const group = groups.get(key) ?? { hits: 0, size: 0 };
    const hit = Number(has(item));
    groups.set(key, { hits: group.hits + hit, size: group.size + 1 });
    allHits += hit;
  }
  const bar = UNLIKELY + Math.log(groups.size);
  return [...groups.values()].some(({ hits, size }) => surprise(hits, size, allHits, items.length) > bar);
}
