import { useEffect, useState } from 'react';

const PAUSE_MS = 400;

/** The value as it was when it last stopped changing: for work that is too heavy to do at each key. */
export function usePaused<Value>(value: Value): Value {
  const [paused, setPaused] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return paused;
}
