import type { FileDiff } from '../../../shared/version.ts';

export interface AddedLine {
  path: string;
  /** From 1, in the proposed file. */
  line: number;
  text: string;
}

/** The lines that a change brings in. What was there before is not the proposal's doing, and would only be noise. */
export function newLines(files: FileDiff[]): AddedLine[] {
  return files.flatMap(({ path, before, after }) => {
    const known = new Set(before?.split(/\r?\n/));
    const lines = after?.split(/\r?\n/) ?? [];
    return lines.flatMap((text, index) => (known.has(text) ? [] : [{ path, line: index + 1, text }]));
  });
}
