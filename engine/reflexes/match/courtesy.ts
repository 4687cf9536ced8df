import { once } from '../../../shared/once.ts';
import { type Token, tokenize } from './tokens.ts';

function phrases(list: string): () => Set<string> {
  const keyOf = (phrase: string) => tokenize(phrase).map((token) => token.key);
  return once(() => new Set(list.split(',').map((phrase) => keyOf(phrase).join(''))));
}

const ANYWHERE =
  'please, pls, plz, kindly, bitte, svp, пожалуйста, alsjeblieft, alstublieft, proszę, lütfen, 🙏';
const PLEASE = `${ANYWHERE}, por favor, per favore, s'il te plaît, s'il vous plaît, s'il te plait, s'il vous plait,
  stp, thanks, thank you, thx, many thanks, danke, gracias, merci, grazie, obrigado, obrigada, спасибо, 谢谢`;

/** With these a question mark ends a request, and no question. */
const MODAL = `can you, could you, would you, will you, can u, could u, would you mind, could you possibly, can you just,
  could you just, would you be so kind as to, kannst du, könntest du, puedes, podrías, peux-tu, pourrais-tu`;
const MODALS = phrases(MODAL);

const OPENINGS = phrases(`${PLEASE}, ${MODAL}, I'd like you to, I want you to, I need you to, go ahead and,
  be so kind as to, do me a favour and, do me a favor and, when you get a chance, when you have a moment,
  if you don't mind, 请, 麻烦`);
const CLOSINGS = phrases(`${PLEASE}, thanks a lot, thanks so much, thank you so much, thank you very much,
  thanks in advance, much appreciated, for me, would you, will you, could you, if you would, if you please,
  if you don't mind, when you get a chance, when you have a moment, vielen dank, dankeschön, muchas gracias,
  merci beaucoup, 🙂, 😊, 👍`);
/** These are also parts of names ("Hello Fresh"), so beside a value they count only across punctuation. */
const GREETINGS =
  phrases(`hi, hey, hello, hiya, yo, ok, okay, hermes, hi there, hey there, hello there, cheers,
  good morning, good afternoon, good evening, hallo, hola, bonjour, salut, ciao, olá, привет, 你好`);
const FILLERS = phrases(ANYWHERE);
const LONGEST_PHRASE = 8;

/** How many tokens at the start (1) or end (-1) of `tokens` make one of `known`. */
function phraseLength(tokens: Token[], side: 1 | -1, known: Set<string>): number {
  let [key, length] = ['', 0];
  for (let n = 1; n <= Math.min(LONGEST_PHRASE, tokens.length - 1); n++) {
    key = side === 1 ? key + tokens[n - 1]?.key : tokens.at(-n)?.key + key;
    if (known.has(key)) length = n;
  }
  return length;
}

function trimSide(text: string, tokens: Token[], side: 1 | -1) {
  let [rest, doubtful, modal] = [tokens, false, false];
  for (let round = 0; round < 6; round++) {
    const polite = phraseLength(rest, side, side === 1 ? OPENINGS() : CLOSINGS());
    const length = polite || phraseLength(rest, side, GREETINGS());
    const cut = side === 1 ? length : rest.length - length;
    const [left, right] = [rest[cut - 1], rest[cut]];
    if (!left || !right) break;
    const gap = text.slice(left.end, right.start);
    if (!/[\s,!]/.test(gap) && /[\w/@]$/.test(text.slice(0, left.end)) && /^[\w/@]/.test(right.key)) break;
    doubtful = !polite && gap.trim() === '';
    modal ||= polite > 0 && phraseLength(rest, side, MODALS()) === polite;
    rest = side === 1 ? rest.slice(cut) : rest.slice(0, cut);
  }
  return { rest, doubtful, modal };
}

export interface Trimmed {
  tokens: Token[];
  /** Whether what was dropped at the start, and at the end, might belong to a value that stands there. */
  doubtful: [boolean, boolean];
  /** It was put as "could you…". */
  modal: boolean;
}

/** The tokens of a request without its greetings, thanks and "could you". */
export function withoutCourtesy(text: string, tokens: Token[]): Trimmed {
  const opened = trimSide(text, tokens, 1);
  const closed = trimSide(text, opened.rest, -1);
  return {
    tokens: closed.rest,
    doubtful: [opened.doubtful, closed.doubtful],
    modal: opened.modal || closed.modal,
  };
}

/** A "please" in mid-sentence. */
export function isFiller(token: Token): boolean {
  return FILLERS().has(token.key);
}
