import type { ReactNode } from 'react';

export function HistorySettings(): ReactNode {
  return null;
}
