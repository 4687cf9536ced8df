/** Scripts that put no space between words, or a whole syllable in a character: each character is a token. */
const BY_CHARACTER = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}`;
const TOKEN = new RegExp(
  String.raw`[${BY_CHARACTER}?,👍👎🙏❤🎉👌]|\p{L}(?:(?![${BY_CHARACTER}])[\p{L}\p{M}])*|\d+`,
  'gu',
);
const ASCII_TOKEN = /[?,]|[a-z]+|\d+/g;
const NOT_ASCII = /\P{ASCII}/u;

/** Words, numbers, commas and question marks, in lower case and with no apostrophes. */
export function tokensOf(text: string): string[] {
  const lower = text.toLowerCase().replace(/['’‘]/g, '');
  return (NOT_ASCII.test(lower) ? lower.normalize('NFKC').match(TOKEN) : lower.match(ASCII_TOKEN)) ?? [];
}

/** As people type in a hurry. */
export function unaccented(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .replace(/đ/gi, 'd');
}
