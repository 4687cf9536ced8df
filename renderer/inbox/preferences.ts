import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface Preferences {
  layout: 'inline' | 'split';
  listHidden: boolean;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ layout: 'inline', listHidden: false }), { name: 'inbox' }),
);
