import type { ReactNode } from 'react';
import { create } from 'zustand';
import { type Window, windowStart } from '../../shared/time.ts';
import { Segmented } from '../ui/controls.tsx';

const CHOICES = [
  { id: '7', label: '7 days' },
  { id: '30', label: '30 days' },
  { id: '90', label: '90 days' },
  { id: 'all', label: 'All' },
];

/** One window for every dashboard, so that their figures agree. */
export const useWindow = create<Window>(() => ({}));

/** Where the window starts, for a link to its episodes. */
export function windowStartOf(window: Window): string | undefined {
  return windowStart(window, new Date()) || undefined;
}

export function WindowChoice(): ReactNode {
  const { days } = useWindow();
  return (
    <Segmented
      label="Time window"
      value={`${days ?? 'all'}`}
      options={CHOICES}
      onChange={(id) => useWindow.setState(id === 'all' ? {} : { days: Number(id) }, true)}
    />
  );
}
