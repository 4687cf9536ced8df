/** Of the items that have a value; null if none has. */
export function meanOf<T>(items: readonly T[], valueOf: (item: T) => number | null): number | null {
  let [sum, count] = [0, 0];
  for (const item of items) {
    const value = valueOf(item);
    if (value === null) continue;
    sum += value;
    count++;
  }
  return count === 0 ? null : sum / count;
}

export const mean = (values: readonly (number | null)[]): number | null => meanOf(values, (value) => value);

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Each distinct name with how often it occurs, commonest first. */
export function countsByName(names: Iterable<string>): { name: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, count })).sort((a, b) => b.count - a.count);
}
