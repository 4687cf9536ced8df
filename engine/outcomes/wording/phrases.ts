const UNUSUAL = /[^\n -_a-~]| {2}/;

/** Lower case, plain apostrophes and no accents on Latin letters, since people type them either way. */
export function plain(text: string): string {
  if (!UNUSUAL.test(text)) return text.toLowerCase();
  return text
    .toLowerCase()
    .replace(/[’‘`]/g, "'")
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/ß/g, 'ss')
    .replace(/[^\S\n]+/g, ' ');
}

/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/u;

/** One pattern for a table of phrases (a row for each language), matching whole words of `plain` text. */
export function phrases(...rows: string[]): RegExp {
  const spaced = rows.filter((row) => !UNSPACED.test(row)).join('|');
  const unspaced = rows.filter((row) => UNSPACED.test(row));
  // Spelled out, since \b knows only ASCII and \p{L} is slow at every position.
  const letter = '[a-z0-9а-яёіїє]';
  return new RegExp([`(?<!${letter})(?:${spaced})(?!${letter})`, ...unspaced].join('|'), 'u');
}

/** The sentences of a message's own prose: code and quoted lines are somebody else's words. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/```[\s\S]*?(```|$)/g, '\n')
    .replace(/^>.*$/gm, '')
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n+/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Words in quotation marks are somebody else's too. */
export function unquoted(sentence: string): string {
  return sentence.replace(/"[^"]*("|$)|“[^”]*(”|$)|„[^“]*“|«[^»]*»|「[^」]*」/g, '…');
}
