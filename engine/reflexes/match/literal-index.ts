import type { ParsedRequest } from './request.ts';

/** Only this much of a literal is indexed, which keeps a look-up linear in the request's length. */
const DEPTH = 64;

/** Files each item under its rarest literal, and finds those whose literal stands in a request. */
export function indexByLiteral<T>(
  items: T[],
  literalsOf: (item: T) => string[],
): (request: ParsedRequest) => T[] {
  const headsOf = (item: T) =>
    literalsOf(item).flatMap((literal) => (literal ? [literal.slice(0, DEPTH)] : []));
  const counts = new Map<string, number>();
  for (const head of items.flatMap(headsOf)) counts.set(head, (counts.get(head) ?? 0) + 1);
  // A literal of a few letters is rare among templates yet common in requests.
  const cost = (head: string) => (counts.get(head) ?? 0) + (head.length < 4 ? 50 : 0) - head.length / DEPTH;

  const filed = new Map<string, T[]>();
  const lengths = new Map<string, Set<number>>();
  for (const item of items) {
    const [head] = headsOf(item).sort((a, b) => cost(a) - cost(b));
    if (head === undefined) continue;
    filed
      .set(head, filed.get(head) ?? [])
      .get(head)
      ?.push(item);
    const start = head.slice(0, 2);
    lengths.set(start, (lengths.get(start) ?? new Set()).add(head.length));
  }

  return ({ key, offsets }) => {
    const hits = new Set<T[]>();
    for (const offset of offsets) {
      for (const start of [key.slice(offset, offset + 1), key.slice(offset, offset + 2)]) {
        for (const length of lengths.get(start) ?? []) {
          const hit = filed.get(key.slice(offset, offset + length));
          if (hit) hits.add(hit);
        }
      }
    }
    return ([] as T[]).concat(...hits);
  };
}
