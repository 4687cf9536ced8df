/** The lines that a three-way merge leaves around the text that both sides changed. */
export const CONFLICT = { start: '<<<<<<< proposed', middle: '=======', end: '>>>>>>> current' } as const;

export function hasConflict(text: string): boolean {
  return text.split(/\r?\n/).some((line) => line === CONFLICT.start || line === CONFLICT.end);
}

/** Settles every conflict in a merged text for one side, or keeps both. */
export function resolveConflicts(text: string, keep: 'proposed' | 'current' | 'both'): string {
  let side: 'proposed' | 'current' | null = null;
  const kept = text.split('\n').filter((line) => {
    const marker = line.replace(/\r$/, '');
    if (marker === CONFLICT.start) side = 'proposed';
    else if (marker === CONFLICT.middle && side === 'proposed') side = 'current';
    else if (marker === CONFLICT.end) side = null;
    else return side === null || keep === 'both' || keep === side;
    return false;
  });
  return kept.join('\n');
}
