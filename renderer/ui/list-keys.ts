import { useState } from 'react';
import { useShortcut } from './shortcuts.ts';

/**
 * J and K move the selection through a list. When the selected row leaves the list, as after a verdict, they go on
 * from where it stood. Returns what gives the row before or after.
 */
export function useListKeys(
  ids: string[],
  selected: string | undefined,
  select: (id: string) => void,
  noun: string,
): (by: 1 | -1) => string | undefined {
  const [held, setHeld] = useState(ids);
  const listed = selected !== undefined && ids.includes(selected);
  if (listed && (held.length !== ids.length || held.some((id, n) => id !== ids[n]))) setHeld(ids);
  const beside = (by: 1 | -1): string | undefined => {
    const index = selected === undefined ? -1 : held.indexOf(selected);
    if (index < 0) return ids[0];
    const onward = by === 1 ? held.slice(index + 1) : held.slice(0, index).reverse();
    const present = new Set(ids);
    // With all its neighbours gone, this is another list.
    return held.some((id) => present.has(id)) ? onward.find((id) => present.has(id)) : ids[0];
  };
  const move = (by: 1 | -1): void => {
    const next = beside(by);
    if (next !== undefined) select(next);
  };
  useShortcut('j', `Next ${noun}`, () => move(1), { role: 'moves' });
  useShortcut('k', `Previous ${noun}`, () => move(-1), { role: 'moves' });
  return beside;
}
