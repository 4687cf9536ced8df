/** A word, number or symbol of a request. Spacing and punctuation lie between tokens. */
export interface Token {
  start: number;
  end: number;
  /** What is compared: folded, with contractions spelled out. */
  key: string;
  kind: 'word' | 'number' | 'symbol';
}

/** Scripts that put no spaces between words, where a value may begin or end at any letter. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
export const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, 'u');

/** Stands in for a slot, so that a template is read exactly as a request is. */
export const SLOT_MARK = '\ue000';

const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}])+`;
const WORD = String.raw`[${UNSPACED}]\p{M}*|${LETTERS}(?:['’](?![sS](?!\p{L}))${LETTERS})*|(?<=[\p{L}\p{N}${SLOT_MARK}])['’][sS](?!\p{L})`;
const NUMBER = String.raw`\p{Nd}+(?:[.,]\p{Nd}+)*`;
/** A dash or dot means something in "-5", "--all", ".env" and "../x", and nothing in "follow-up." */
const MEANINGFUL_MARK = String.raw`(?<![\p{L}\p{N}${SLOT_MARK}.-])(?:-{1,2}(?=[\p{L}\p{N}\p{Sc}${SLOT_MARK}])|\.(?=[\p{L}\p{N}${SLOT_MARK}]))|\.{1,2}(?=[/\\])|(?<=[/\\])\.\.`;
const SYMBOL = String.raw`[^\s.,;:!?¿¡…()"'\x60“”„‘’«»\-‐‑–—。、，！？：；（）「」『』،؟।\u037e\u200b\ufeff\ufe0f]`;
const TOKEN = new RegExp(`(${WORD})|(${NUMBER})|${MEANINGFUL_MARK}|${SYMBOL}`, 'gu');

const SPELLED_OUT = new Map(
  Object.entries({
    an: 'a',
    whats: 'whatis',
    hows: 'howis',
    wheres: 'whereis',
    im: 'iam',
    "i'm": 'iam',
    "i've": 'ihave',
    "i'd": 'iwould',
    "i'll": 'iwill',
    "you're": 'youare',
    "we're": 'weare',
    "don't": 'donot',
    dont: 'donot',
    "can't": 'cannot',
    "'s": 'is',
  }),
);

const BEYOND_ASCII = /[^ -~]/;

export function foldText(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  // Upper-casing first makes "ß" equal "SS", and a final sigma equal any other.
  return text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('’', "'").replaceAll('ς', 'σ');
}

function keyOf(word: string): string {
  return SPELLED_OUT.get(word) ?? (word.includes("'") ? word.replaceAll("'", '') : word);
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const isPlain = !BEYOND_ASCII.test(text);
  TOKEN.lastIndex = 0;
  for (let found = TOKEN.exec(text); found; found = TOKEN.exec(text)) {
    const folded = isPlain ? found[0].toLowerCase() : foldText(found[0]);
    const kind = found[1] ? 'word' : found[2] ? 'number' : 'symbol';
    // The bar keeps "1 5" apart from "15" once keys are joined.
    const key = kind === 'number' ? `${folded}|` : keyOf(folded);
    tokens.push({ start: found.index, end: found.index + found[0].length, key, kind });
  }
  return tokens;
}

/** Whether a value could end between two neighbouring tokens: not so inside "Coca-Cola" or "img2". */
export function areApart(text: string, left: Token | undefined, right: Token | undefined): boolean {
  if (!left || !right) return true;
  if (/[^\-.:'’]/.test(text.slice(left.end, right.start))) return true;
  return UNSPACED_LETTER.test(text.slice(left.start, right.end));
}

/** A text's words, folded. Unlike tokens, these keep "e-mail" and "web01" whole. */
export function wordsOf(text: string): string[] {
  return foldText(text).match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'_-]*/gu) ?? [];
}
