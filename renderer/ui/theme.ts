import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type ThemeChoice = 'system' | 'light' | 'dark';

export const useThemeChoice = create(
  persist<{ choice: ThemeChoice }>(() => ({ choice: 'system' }), { name: 'theme' }),
);

/** The theme in force. */
export const useTheme = create<{ dark: boolean }>(() => ({ dark: false }));

const system = matchMedia('(prefers-color-scheme: dark)');

function apply(): void {
  const { choice } = useThemeChoice.getState();
  const dark = choice === 'system' ? system.matches : choice === 'dark';
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  useTheme.setState({ dark });
}

system.addEventListener('change', apply);
useThemeChoice.subscribe(apply);
apply();
