import { useShortcut } from './shortcuts.ts';

/** J and K move the selection through a list. */
export function useListKeys(
  ids: string[],
  selected: string | undefined,
  select: (id: string) => void,
  noun: string,
): void {
  const move = (by: number): void => {
    const index = selected === undefined ? -1 : ids.indexOf(selected);
    const next = ids[index < 0 ? 0 : index + by];
    if (next !== undefined) select(next);
  };
  useShortcut('j', `Next ${noun}`, () => move(1), { role: 'moves' });
  useShortcut('k', `Previous ${noun}`, () => move(-1), { role: 'moves' });
}
