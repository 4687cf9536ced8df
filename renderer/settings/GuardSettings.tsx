import type { ReactNode } from 'react';

export function GuardSettings(): ReactNode {
  return null;
}
