import { useEffect } from 'react';
import { client } from '../api.ts';

const AT_MOST_EVERY_MS = 60_000;
const SIGNS_OF_LIFE = ['focus', 'pointermove', 'keydown'];

/** Tells the engine when the operator is looking. A window that was left open overnight has seen nothing. */
export function useVisit(ready: boolean): void {
  useEffect(() => {
    if (!ready) return;
    let last = 0;
    const visit = (): void => {
      if (document.hidden || Date.now() - last < AT_MOST_EVERY_MS) return;
      last = Date.now();
      // A visit that is lost only leaves its lines new.
      client.overview.visit().catch(() => {});
    };
    visit();
    for (const sign of SIGNS_OF_LIFE) addEventListener(sign, visit);
    return () => SIGNS_OF_LIFE.forEach((sign) => removeEventListener(sign, visit));
  }, [ready]);
}
