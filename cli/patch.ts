import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileDiff } from '../shared/version.ts';

/** One file's change as a unified diff. */
export function patchOf({ path, before, after, note, archived }: FileDiff): string {
  const [from, to] = [
    before === null ? '/dev/null' : `a/${path}`,
    after === null ? '/dev/null' : `b/${path}`,
  ];
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  const notes = [archived && 'archived', note].filter(Boolean).join(', ');
  return notes ? `${patch}(${notes})\n` : patch;
}
