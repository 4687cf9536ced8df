import { groupBy } from '../../../../shared/group-by.ts';

const MOST_MASKS = 4;
const RUN = /([A-Za-z\d]+)/;

function partMask(parts: string[]): string {
  const [first = ''] = parts;
  if (parts.every((part) => part === first) && !/\d/.test(first)) return first;
  const letters = /^\D*/.exec(first)?.[0] ?? '';
  return parts.every((part) => part.startsWith(letters) && /^\d+$/.test(part.slice(letters.length)))
    ? `${letters}#`
    : '*';
}

/** Describes ids by what they share: `R-2001` and `R-2002` give `R-#`. */
export function masksOf(ids: string[]): string[] {
  const families = [...groupBy(new Set(ids), (id) => id.replace(/[A-Za-z\d]+/g, '*')).values()];
  if (families.length > MOST_MASKS) {
    const ending = /\.\w+$/.exec(ids[0] ?? '')?.[0] ?? '';
    return [ids.every((id) => id.endsWith(ending)) ? `**${ending}` : '**'];
  }
  return families
    .map((family) => {
      const split = family.map((id) => id.split(RUN));
      return (split[0] ?? [])
        .map((part, index) => (index % 2 ? partMask(split.map((parts) => parts[index] ?? '')) : part))
        .join('');
    })
    .sort();
}
