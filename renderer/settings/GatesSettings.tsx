import type { ReactNode } from 'react';

export function GatesSettings(): ReactNode {
  return null;
}
