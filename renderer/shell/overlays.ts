import { create } from 'zustand';

export type Overlay = 'palette' | 'shortcuts' | 'choose-home' | 'problems';

/** The one app-wide dialog that is open, if any. */
export const useOverlay = create<{ open: Overlay | null }>(() => ({ open: null }));

export function openOverlay(open: Overlay): void {
  useOverlay.setState({ open });
}

export function closeOverlay(): void {
  useOverlay.setState({ open: null });
}
