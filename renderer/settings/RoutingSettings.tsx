import type { ReactNode } from 'react';

export function RoutingSettings(): ReactNode {
  return null;
}
