import { phrases, plain, sentencesOf, unquoted } from './phrases.ts';
import { isNoComplaint, reactionIn } from './reaction.ts';

/** A clause that opens with its subject states something; a request opens with its verb. */
const SUBJECT =
  /^(?:(?:none|half|most|some|all|both|two|one) (?:of )?)?(?:(it|that|this|those|these|they|there|nothing|your?)(?![a-z])|(?:the|my|our|every|all)(?![a-z]))/;
/** A subject with no article, as in "overtime is missing". */
const BARE_SUBJECT = /^(?:i\b|we\b|\w+ (?=(?:is|are|was|were|has|\w+n't)\b))/;
/** A request that is about the same work. */
const PUT_IT_RIGHT =
  /^(?:(?:please|can you|could you) )*(?:fix|redo|correct|check|try|do|run|send)(?: it| that| them)?(?: again)?(?: please)?\W*$/;
const ANOTHER_MATTER = phrases(
  '(too|as well)(?=\\W*$)|also|nothing (else|more)|no (hurry|rush|need|problem)',
);
const FILLER =
  /^(?:(?:hm+|u[hm]+|ugh|oh|ah|wait|hang on|hold on|hey|ok(?:ay)?|well|so|and|now|actually|sorry|but)\b\W*)+/;
const VERB =
  /\b(?:is|are|was|were|has|have|had|does|do|did|got|gets?|came|comes?|went|looks?|seems?|shows?|says?|gives?|makes?|keeps?|never|only|still|should|cannot|\w+n't|\w{3,}ed|crashes|fails|hangs)\b|'(?:s|re)\b/;

/** What any piece of work hands over, whatever it was about. */
const PRODUCT =
  /\b(?:file|link|output|result|answer|number|figure|total|sum|amount|date|row|column|name|attachment|page|script|command|format\w*|list|table|chart|summary|export)s?\b/;

const NOT = "(\\w+n't|not|never|cannot|no longer)";
const DEFECT = phrases(
  `${NOT} (even |actually |quite |really |been |be |seem to )?(work\\w*|open\\w*|load\\w*|run\\w*|start\\w*|arriv\\w+|show\\w*|appear\\w*|match\\w*|exist|add up|compile|build|render|play|print|make (any )?sense|(go|gone|went|come|came) (out|through)|there|right|correct|valid|complete|in (there|it|the)|(get|got) \\w+ed|(updat|sav|attach|includ|chang|sort|creat|appli|fix)ed|sent)`,
  "(is|are|was|were|'s|'re|looks?|seems?|came out|came back|got) (all |still |now |just |completely |totally |way |a bit |half )?(blank|empty|missing|broken|dead|unreachable|corrupt\\w*|garbled|garbage|gibberish|nonsense|unreadable|a mess|cut off|truncated|incomplete|duplicated|swapped|reversed|backwards|upside down|mixed up|stale|out of date|outdated|off(?= by|\\W*$)|(0|zero) bytes)",
  '(says|shows|gives|throws|returns|get|got) (me )?(an? )?(\\w+ )?(error|exception|[45]0\\d|denied|not found|invalid)|crashes|crashed|hangs|bounced|broke|makes? no sense',
  "only (\\w+ ){0,2}(\\d+|half|some|part) of|(every|each) \\w+ twice|^(none of|nothing) .*(\\w+ed|sent|there)|(should|supposed to) (be|say|read|have) .*, not|^(that|this|those|these)('s| is| are) (the )?(last|yesterday|an? old|old)",
);
/** The person cannot get at what was made. */
const CANNOT_GET =
  /^i (?:still )?(?:don't|do not|can't|cannot|couldn't) (?:see|find|open|read|play|reach|connect to) (?:it|them|any (?:file|of)\w*|anything there)\b/;
const RESTATES =
  /^i (?:never told|meant|wanted|said|asked for|needed)\b(?! to\b)|^not quite\b|^(?:it|that) (?:was|is|should be) .*, not \w/;
const PLEASED = /(?:^|[,.!] )(?:good|nice|great|lovely|cool|perfect|finally|yay|phew)(?:[,.!]|$)/;
const LACKS =
  /^my .* (?:is|are) gone\b|(?:\b(?:has|have|is|are)|'s) no \w|\b(?:isn't|aren't|not) (?:on|in) (?:it|there)\b/;
const DOUBTS = phrases(
  "^(are|r) (you|u) sure|^(is|was) (that|this) (really )?(right|correct)|^where('s| is| are| did) (the|my) .* (go|gone)|^(that|this) (seems|looks|sounds) (odd|strange|weird|high|low)",
  'bist du (dir )?sicher|estas segur[oa]|(tu es|t.es) sure?|tem certeza|sei sicur[oa]|ты уверена?',
  '你确定|本当に',
);

/** In these languages no clause is taken apart: a short message that only names a defect is an objection. */
const NAMES_A_DEFECT = phrases(
  'fehlt|fehlen|leer|kaputt|stimmen nicht|nichts? angekommen|faltan?|vaci[oa]s?|rot[oa]|no (llego|abre|coincide\\w*|cuadra\\w*)|il manque|vides?|rien recu|vazi[oa]|manca(no)?|vuot[oa]|ontbreekt|leeg|pusty|brakuje',
  'не (тот|та|те|приш\\S+|открыва\\S+|сход\\S+|хватает)|пуст(ой|ая|о)',
  '是空的|打不开|没收到|少了|開けない|届いて(い)?ない|空です|아니에요|비어 있',
);
const OTHER_SUBJECT = phrases(
  "^(d(er|ie|as)|es|da|nichts|el|l[aeo]s?|eso|esto|no|ca|ce|c'est|il|rien|o|isso|nao|non|het|de|dat|er|to)",
  '^(это|там|тут|ничего|файл)',
);
const SHORT = 80;

/** One short clause that opens with its subject, or is in a script whose order of words does not tell. */
function isOneStatement(text: string): boolean {
  if (text.length > SHORT || /[,，;:?？]|[.!。] ./.test(text)) return false;
  return (
    SUBJECT.test(text) ||
    OTHER_SUBJECT.test(text) ||
    NAMES_A_DEFECT.exec(text)?.index === 0 ||
    !/[a-zа-я]{2}/.test(text)
  );
}

export interface Objection {
  words: string;
  /** False when it may be about something else, or only doubts. */
  aimed: boolean;
}

const stemsOf = (text: string): string[] =>
  (text.match(/\p{L}{3,}/gu) ?? []).map((word) => word.slice(0, 5).replace(/s$/, ''));

/** Whether the subject is the work: a pronoun, a thing that work hands over, or one that this work spoke of. */
function namesTheWork(clause: string, subject: RegExpExecArray, topic: () => string): boolean {
  const rest = clause.slice(subject[0].length);
  const nouns = rest.slice(0, Math.max(0, rest.search(VERB)));
  if (subject[1] && !nouns.trim()) return true;
  if (subject[1] === 'your' || PRODUCT.test(nouns)) return true;
  const spoken = new Set(stemsOf(plain(topic())));
  return stemsOf(nouns).some((stem) => stem !== 'the' && spoken.has(stem));
}

function clausesOf(text: string): string[] {
  return text
    .split(/(?:[,;:]| [—–-]|—)(?! ?not )| but | so /)
    .map((clause) => clause.trim().replace(FILLER, ''))
    .filter((clause) => clause.includes(' ') || /\P{ASCII}/u.test(clause));
}

const opensWithSubject = (clause: string): boolean => SUBJECT.test(clause) || BARE_SUBJECT.test(clause);

/** Whether a request is itself only news, as when faults or expenses are reported one after another. */
export function isNews(request: string): boolean {
  return clausesOf(plain(request.slice(0, 200))).some(
    (clause) => /^(the|my|our) /.test(clause) && VERB.test(clause),
  );
}

function defectIn(clause: string, topic: () => string): 'aimed' | 'loose' | null {
  if (CANNOT_GET.test(clause)) return 'aimed';
  if (NAMES_A_DEFECT.test(clause) && isOneStatement(clause)) return 'loose';
  if (!opensWithSubject(clause) || /^(i|we)\b/.test(clause)) return null;
  if (!DEFECT.test(clause)) return LACKS.test(clause) ? 'loose' : null;
  const subject = SUBJECT.exec(clause);
  return subject && namesTheWork(clause, subject, topic) ? 'aimed' : 'loose';
}

/**
 * A statement that something is amiss, found by the shape of its clauses, so that it needs no set phrase.
 * `topic` gives the words of the work that it follows.
 */
export function objectionIn(message: string, topic: () => string): Objection | null {
  if (reactionIn(message) || PLEASED.test(plain(message.slice(0, 400)))) return null;
  const opening = sentencesOf(message.slice(0, 400))
    .slice(0, 2)
    .map((words) => ({ words, text: plain(unquoted(words)).replace(FILLER, '') }));
  // Beside a new request, bad news is the reason for that request.
  const asks = opening
    .flatMap(({ text }) => clausesOf(text))
    .some((clause) => !opensWithSubject(clause) && !PUT_IT_RIGHT.test(clause) && !isOneStatement(clause));
  let doubt: Objection | null = null;
  for (const { words, text } of opening) {
    if (DOUBTS.test(text)) doubt ??= { words, aimed: false };
    if (isNoComplaint(text) || ANOTHER_MATTER.test(text) || /[?？]$/.test(text)) continue;
    for (const clause of clausesOf(text)) {
      const defect = RESTATES.test(clause) ? 'aimed' : !asks && defectIn(clause, topic);
      if (defect === 'aimed') return { words, aimed: true };
      if (defect) doubt ??= { words, aimed: false };
    }
  }
  return doubt;
}
