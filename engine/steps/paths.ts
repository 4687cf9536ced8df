import { posix } from 'node:path';

// By text alone: the folders may be on another machine, and may be gone.

const HOME = /^(?:\/(?:home|Users)\/[^/]+|\/root)(?=\/|$)/;

export const isAbsolute = (path: string): boolean => /^(~|[\\/]|[A-Za-z]:[\\/])/.test(path);

/** `path` as seen from `folder`. It stays relative while the folder is unknown. */
export function resolvePath(folder: string | null, path: string): string {
  const whole = folder === null || isAbsolute(path) ? path : `${folder}/${path}`;
  // `~/..` has no shorter form.
  const plain = whole.startsWith('~') && whole.includes('..') ? whole : posix.normalize(whole);
  return plain.replace(/(?<=.)\/$/, '');
}

export const withTilde = (path: string): string => path.replace(HOME, '~');

/** Two people's home folders differ, though `~` may be either. */
export function samePath(a: string, b: string): boolean {
  return a === b || (a.startsWith('~') !== b.startsWith('~') && withTilde(a) === withTilde(b));
}

/** Whether two paths may name one thing: a relative one lies in a folder that is not known. */
export function mayBeSamePath(a: string, b: string): boolean {
  const ends = (long: string, short: string): boolean =>
    !isAbsolute(short) && (short === '.' || long.endsWith(`/${short}`));
  return samePath(a, b) || ends(a, b) || ends(b, a);
}
