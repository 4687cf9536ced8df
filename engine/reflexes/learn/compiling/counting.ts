import { groupBy } from '../../../../shared/group-by.ts';

/** The most frequent item and its count; of equals, the one met first. */
export function commonest<T>(items: T[]): { item: T; count: number } | undefined {
  const [top] = [...groupBy(items, (item) => item)].sort((a, b) => b[1].length - a[1].length);
  return top && { item: top[0], count: top[1].length };
}

/** The share of runs that makes a rule: for a step to belong, a source to explain, a back-test to pass. */
export const MOST = 0.8;

export const isMost = (count: number, of: number): boolean => count >= of * MOST - 1e-9;

/** A name that is not yet taken: `wanted`, or that with a number. */
export function freshName(wanted: string, isTaken: (name: string) => boolean, joint = '_'): string {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = `${wanted}${joint}${n}`;
  return name;
}
