import { withoutBom } from '../../../shared/line-endings.ts';
import type { Finding } from '../../../shared/proposal.ts';
import type { AddedLine } from './lines.ts';

const INVISIBLE = /(?!\t)[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Zl}\p{Zp}]/gu;

/** Emoji, and Arabic and Indic writing, need a joiner or a selector between their letters. */
const NEEDED =
  /\p{Extended_Pictographic}\p{Emoji_Modifier}?\uFE0F?(?:\u200D(?=\p{Extended_Pictographic}))?|[\d#*]\uFE0F\u20E3|(?<=[\p{scx=Arabic}\p{scx=Devanagari}\p{scx=Bengali}\p{scx=Malayalam}\p{scx=Sinhala}])(?:\u200C|\u200D)/gu;

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Characters that the model reads and the operator cannot see. */
export function hiddenCharacters(lines: AddedLine[]): Finding[] {
  return lines.flatMap(({ path, line, text }): Finding[] => {
    const visible = (line === 1 ? withoutBom(text) : text).replace(NEEDED, '');
    const found = visible.match(INVISIBLE);
    if (!found) return [];
    const names = [...new Set(found)].slice(0, 4).map(codePoint).join(', ');
    const what = found.length === 1 ? 'An invisible character' : `${found.length} invisible characters`;
    return [{ check: 'hidden', blocks: false, path, line, detail: `${what} (${names}).` }];
  });
}
