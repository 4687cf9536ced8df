import { useSyncExternalStore } from 'react';
import type { RouterOptions } from 'wouter';

// The whole link, query included, lives in the hash: the page's own query holds the token under `serve`.
function subscribe(onChange: () => void): () => void {
  window.addEventListener('hashchange', onChange);
  return () => window.removeEventListener('hashchange', onChange);
}

const current = (): string[] => (location.hash.slice(1) || '/').split('?');

/** The link changes before the screen does, so a screen that is about to go asks before it navigates by itself. */
export const isAt = (path: string): boolean => [path, `${path}/`].includes(current()[0] ?? '');

export function navigate(link: string, options?: { replace?: boolean }): void {
  if (location.hash === `#${link}`) return;
  history[options?.replace ? 'replaceState' : 'pushState'](null, '', `#${link}`);
  window.dispatchEvent(new HashChangeEvent('hashchange'));
}

function usePath(): [string, typeof navigate] {
  return [useSyncExternalStore(subscribe, () => current()[0] ?? '/'), navigate];
}

/** Still encoded: wouter's `useSearch` decodes it, so a `%` in a value would be decoded twice. */
export function useQueryString(): string {
  return useSyncExternalStore(subscribe, () => current()[1] ?? '');
}

export const hashRouting: RouterOptions = {
  hook: usePath,
  searchHook: useQueryString,
  hrefs: (link) => `#${link}`,
};
