import { useSyncExternalStore } from 'react';

const WIDE = matchMedia('(min-width: 1300px)');

function watchWidth(onChange: () => void): () => void {
  WIDE.addEventListener('change', onChange);
  return () => WIDE.removeEventListener('change', onChange);
}

/** Whether there is room for a table's lesser columns. */
export const useIsWide = (): boolean => useSyncExternalStore(watchWidth, () => WIDE.matches);
