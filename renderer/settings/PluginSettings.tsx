import type { ReactNode } from 'react';

export function PluginSettings(): ReactNode {
  return null;
}
