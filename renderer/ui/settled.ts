import { useEffect, useState } from 'react';

/** Longer than a double click. */
const SETTLE_MS = 500;
/** A control that appears this soon after a decision has probably taken the place of the one that made it. */
const AFTERMATH_MS = 3000;

let decidedAt = Number.NEGATIVE_INFINITY;

export function noteDecision(): void {
  decidedAt = performance.now();
}

/** False for a moment when a control that decides appears after a decision: what it is about has not been read yet. */
export function useSettled(): boolean {
  const [settled, setSettled] = useState(() => performance.now() - decidedAt > AFTERMATH_MS);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}
