import { useSyncExternalStore } from 'react';

const TICK_MS = 15_000;
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  timer ??= setInterval(() => listeners.forEach((each) => each()), TICK_MS);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Words that depend on the present time, such as "3m ago". The component renders again when they change. */
export function useNow<Words extends string | null>(words: () => Words): Words {
  return useSyncExternalStore(subscribe, words);
}
