import type { ReactNode } from 'react';

export function OutcomesSettings(): ReactNode {
  return null;
}
