/** Latin, full-width, small, inverted, Arabic, Greek, Armenian and Ethiopic question marks, and the doubled forms. */
const MARK = /[?？﹖¿؟\u037e՞፧⁇⁈⁉‽❓❔]/gu;
/** A Greek keyboard types its question mark as a semicolon. */
const SEMICOLON = /(?<=\p{sc=Greek}.{0,200});|;(?=[\s\p{P}]*$)/gu;
const WEB_ADDRESS = /https?:\/\/\S*[^\s?;]/gi;

export function questionMarksIn(text: string): number {
  const prose = text.replace(WEB_ADDRESS, 'url');
  const semicolons = prose.includes(';') ? (prose.match(SEMICOLON)?.length ?? 0) : 0;
  return (prose.match(MARK)?.length ?? 0) + semicolons;
}
