import { diffArrays } from 'diff';

const BOM = '\uFEFF';
const ENDING = /\r\n|\r|\n/g;

const bomOf = (text: string): string => (text.startsWith(BOM) ? BOM : '');
const endingsOf = (text: string): string[] => text.match(ENDING) ?? [];

export const withoutBom = (text: string): string => text.slice(bomOf(text).length);

/** A text as it is read and edited: every line ends in LF, and there is no byte order mark. */
export function plainText(text: string): string {
  return withoutBom(text).replace(ENDING, '\n');
}

/** For each line of `edited`, the ending of the line of `original` that it is, replaces or follows. */
function inheritedEndings(original: string, edited: string[]): string[] {
  const endings = endingsOf(original);
  if (new Set(endings).size < 2) return edited.map(() => endings[0] ?? '\n');
  const result: string[] = [];
  let replaced: string[] = [];
  let at = 0;
  for (const { added, removed, count } of diffArrays(plainText(original).split('\n'), edited)) {
    const own = added ? replaced : endings.slice(at, at + count);
    if (!added) at += count;
    replaced = removed ? own : [];
    for (let line = 0; !removed && line < count; line++)
      result.push(own[line] ?? result.at(-1) ?? endings[0] ?? '\n');
  }
  return result;
}

/** An edit of `plainText(original)`, with the original's byte order mark and each line's own ending. */
export function withEndingsOf(original: string, edited: string): string {
  const lines = edited.split('\n');
  const endings = inheritedEndings(original, lines);
  const ended = lines.map((line, at) => {
    if (at === lines.length - 1) return line;
    // A lone CR and then an empty line's LF would read as one CRLF.
    return line === '' && endings[at] === '\n' && endings[at - 1] === '\r' ? '\r\n' : line + endings[at];
  });
  return bomOf(original) + ended.join('');
}

/** What differs between two texts that a diff of their plain texts cannot show. */
export function unseenChanges(before: string, after: string): string[] {
  const [was, is] = [endingsOf(withEndingsOf(before, plainText(after))), endingsOf(after)];
  const lines = is.filter((ending, at) => ending !== was[at]).length;
  return [
    ...(lines > 0 ? [`the ending (LF, CRLF or CR) of ${lines === 1 ? '1 line' : `${lines} lines`}`] : []),
    ...(bomOf(before) === bomOf(after) ? [] : ['the byte order mark']),
  ];
}
