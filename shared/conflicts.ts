import { plainText, withEndingsOf } from './line-endings.ts';

/** The lines that a three-way merge leaves around the text that both sides changed. */
export const CONFLICT = { start: '<<<<<<< proposed', middle: '=======', end: '>>>>>>> current' } as const;

export function hasConflict(text: string): boolean {
  return plainText(text)
    .split('\n')
    .some((line) => line === CONFLICT.start || line === CONFLICT.end);
}

/** Settles every conflict in a merged text for one side, or keeps both. */
export function resolveConflicts(text: string, keep: 'proposed' | 'current' | 'both'): string {
  let side: 'proposed' | 'current' | null = null;
  const kept = plainText(text)
    .split('\n')
    .filter((line) => {
      if (line === CONFLICT.start) side = 'proposed';
      else if (line === CONFLICT.middle && side === 'proposed') side = 'current';
      else if (line === CONFLICT.end) side = null;
      else return side === null || keep === 'both' || keep === side;
      return false;
    });
  return withEndingsOf(text, kept.join('\n'));
}
