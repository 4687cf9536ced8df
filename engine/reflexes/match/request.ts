import { isFiller, type Trimmed, withoutCourtesy } from './courtesy.ts';
import { questionMarksIn } from './questions.ts';
import { areApart, type Token, tokenize } from './tokens.ts';

/** A request, read once for all the templates that it is held against. */
export interface ParsedRequest extends Trimmed {
  text: string;
  /** The tokens' keys, joined: spacing, punctuation, "the" and "please" leave no mark on it. */
  key: string;
  /** Where each token starts in `key`; one more entry gives its end. */
  offsets: number[];
  /** False when it is all in one letter case, or Written Like This, so that capitals say nothing about names. */
  cased: boolean;
  /** How many question marks it has, other than the one that "could you…" calls for. */
  questionMarks: number;
}

function isCased(text: string): boolean {
  const everyWordCapitalised =
    !/(^|\s)\p{Ll}/u.test(text) && / (For|To|On|In|As|At|From|With|Against|An?) /.test(text);
  return /\p{Lu}/u.test(text) && /\p{Ll}/u.test(text) && !everyWordCapitalised;
}

export function readRequest(text: string): ParsedRequest {
  const { tokens, doubtful, modal } = withoutCourtesy(text, tokenize(text));
  const standsAlone = (token: Token, i: number) =>
    areApart(text, tokens[i - 1], token) && areApart(text, token, tokens[i + 1]);
  const offsets = [0];
  let key = '';
  tokens.forEach((token, i) => {
    const silent = (token.key === 'the' || isFiller(token)) && standsAlone(token, i);
    if (!silent) key += token.key;
    offsets.push(key.length);
  });
  const questionMarks = modal ? 0 : questionMarksIn(text);
  return { text, tokens, doubtful, modal, key, offsets, cased: isCased(text), questionMarks };
}

/** Whether the token at `index` is a "the" or a "please", which a template may have or lack. */
export function isSilent(request: ParsedRequest, index: number): boolean {
  return index >= 0 && index < request.tokens.length && request.offsets[index] === request.offsets[index + 1];
}
