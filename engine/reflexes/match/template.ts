import { readRequest } from './request.ts';
import { areApart, SLOT_MARK } from './tokens.ts';

export interface TemplateHole {
  slot: string;
  /** The template writes it against its neighbour, as in `{{hours}}h` and `week-{{n}}`. */
  glued: [boolean, boolean];
  /** The template has "the" before it, so a "the" there is not part of the value. */
  article: boolean;
  /** The template has it in backticks, so there they are quotes and no attempt at a command. */
  ticked: boolean;
  /** Nothing but punctuation parts it from the slot before, so a request needs some there too. */
  afterMark: boolean;
}

/** One phrasing: `literals[0] holes[0] literals[1] …`, each literal as a request's key. */
export interface Template {
  source: string;
  literals: string[];
  holes: TemplateHole[];
  isQuestion: boolean;
}

const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;

export function parseTemplate(source: string): Template {
  const names = [...source.matchAll(PLACEHOLDER)].map((found) => found[1] ?? '');
  const text = source.replaceAll(SLOT_MARK, ' ').replace(PLACEHOLDER, SLOT_MARK);
  const { tokens, key, questionMarks } = readRequest(text);
  const [literals, holes] = [key.split(SLOT_MARK), [] as TemplateHole[]];
  tokens.forEach((token, i) => {
    if (token.key !== SLOT_MARK) return;
    holes.push({
      slot: names[holes.length] ?? '',
      glued: [!areApart(text, tokens[i - 1], token), !areApart(text, token, tokens[i + 1])],
      article: tokens[i - 1]?.key === 'the',
      ticked: text[token.start - 1] === '`',
      afterMark:
        tokens[i - 1]?.key === SLOT_MARK && text.slice(tokens[i - 1]?.end, token.start).trim() !== '',
    });
  });
  return { source, literals, holes, isQuestion: questionMarks > 0 };
}

/** Equal for two phrasings that differ only in case, spacing, politeness, or punctuation other than a question mark. */
export function phrasingKey(source: string): string {
  const { literals, holes, isQuestion } = parseTemplate(source);
  const words = literals.map((literal, i) => (holes[i] ? `${literal}{${holes[i].slot}}` : literal));
  return words.join('') + (isQuestion ? '?' : '');
}

/** A phrasing's words alone, whatever its slots are called. */
export function wordingKey(source: string): string {
  return parseTemplate(source).literals.join(SLOT_MARK);
}

/** Why a phrasing can never match, as sentences for the editor. */
export function templateProblems(source: string, slots: string[]): string[] {
  const { literals, holes } = parseTemplate(source);
  const used = holes.map((hole) => hole.slot);
  return [
    ...(literals.join('') === '' ? ['A request needs some words of its own beside its slots.'] : []),
    ...used.filter((name) => !slots.includes(name)).map((name) => `There is no slot named "${name}".`),
    ...slots.filter((name) => !used.includes(name)).map((name) => `This request lacks {{${name}}}.`),
  ];
}
