import { errorLinesIn } from '../error-text.ts';
import { hasMeaning } from './meanings.ts';
import { likeliest, read, type Said, sentencesOf } from './reading.ts';

/** How the person took the last answer, going by their next message. */
export interface Reaction {
  /** A complaint, a fact that contradicts the work, or word that no result came. */
  objection: Said;
  doubt: Said;
  retry: Said;
  thanks: Said;
}

/** A reaction comes first in a message; what follows is the next request. */
const OPENING_SENTENCES = 3;
/** In a group chat, a name in brackets may come first. */
const SENDER = /^\[[^\]\n]{1,40}\] /;

/** Praise stands by itself: in a longer clause, "great" or "nice" describes something else. */
function mayApprove({ words }: { words: string }): boolean {
  const clause = words.split(/[,，:;—–]| - /)[0] ?? '';
  return clause.split(' ').length <= 4 || hasMeaning(words, 'thanks', 'works');
}

/** A traceback sent back with no word of comment is a likely objection, though it may come from something else. */
function pastedError(message: string): Said | undefined {
  const [words] = errorLinesIn(message.slice(0, 400));
  return words && message.includes('\n') ? { words, chance: 0.6, at: 0 } : undefined;
}

export function reactionIn(message: string): Reaction {
  const opening = read(
    'person',
    sentencesOf(message.slice(0, 400).replace(SENDER, '')).slice(0, OPENING_SENTENCES),
  );
  const [worded, pasted] = [likeliest(opening, 'objection'), pastedError(message)];
  return {
    objection: pasted && pasted.chance > worded.chance ? pasted : worded,
    doubt: likeliest(opening, 'doubt'),
    retry: likeliest(opening.slice(0, 2), 'retry'),
    thanks: likeliest(opening.slice(0, 2).filter(mayApprove), 'thanks'),
  };
}

/** Whether an objection blames the answer in so many words. Any other may be news of something else. */
export const blames = ({ words }: Said): boolean => hasMeaning(words, 'wrong', 'told', 'you');
