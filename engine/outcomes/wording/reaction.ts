import { phrases, plain, sentencesOf, unquoted } from './phrases.ts';

const THAT = "(that|this|it|those|these|they)('s|'re|s| is| was| are| were| looks?| seems?)";

/** The person says that the last answer was wrong. */
const COMPLAINT = phrases(
  `${THAT} (all |still |just |completely |totally |clearly )?(wrong|incorrect|broken|empty|blank|off|useless|outdated|nonsense|the (wrong|old)|way (off|too)|too (high|low))`,
  `(${THAT} not|(that|this|it) (isn't|wasn't|can't be|cannot be|doesn't (look|seem|sound))|^not) (quite |even )?(right|correct|true|it|what|the (one|right|correct)|working|how)`,
  'not what i (asked|wanted|meant|said|need(ed)?)|^(no,? |nope,? )?(wrong|incorrect)|(is|are) (all |still )?(wrong|incorrect)(?! with)|(used|got|picked|sent|took|chose|did|put|to|on|in|under|for) the wrong|you (used|sent|took) the old',
  "(that|this|it|which|^) ?(still )?(didn'?t|did not|doesn'?t|does not) (work|help|add up|match|go through|arrive|open)|nothing (happened|changed|arrived|came|was \\w+ed)|(?<!(they|he|she|who) )(never|didn't|did not|haven't) (got|get|received?) (it|the|any\\w*)|never arrived",
  "still (not|no|gets? (an?|the)|has(n't| no)|won't|didn't|isn't|doesn't|can't|broken|fail\\w+|wrong|down|empty|missing|the (same|old)|(shows?|showing|see|seeing) the old|getting)|same (error|problem)|(that|it) (failed|crashed|bounced)",
  "(you|u)('ve| have| just)? (forgot|forgotten|missed|broke|ignored|skipped|left out|messed|mixed|misread|misunderstood|overwrote|made (that|it|this) up|didn'?t|did not|never|were(n't| not)? (supposed|meant)|should have|shouldn't have)|you('re| are) wrong|why did you",
  "i (asked (you )?(for|to)|told you|didn't (ask|say|want)|never (asked|said))|(no|nope),? (i (meant|said|wanted)|not (that|the|this))|^i said|should (have been|be \\S+,? not)|(undo|revert) (that|it|this)|put it back|wtf",
  '(ist|war|sind) (\\w+ )?falsch|^(nein,? )?falsch\\w*|stimmt (so |doch )?nicht|nicht (richtig|korrekt|geklappt|funktioniert)|(funktioniert|klappt|geht) (immer noch )?nicht|du hast .{0,40}vergessen|(der|die|das|den) falschen?|kann nicht stimmen',
  '(esta|estan|salio) mal|(es|esta) (incorrect|equivocad)[oa]|no es (correcto|eso|lo que|asi|es[ea])|no (funciona|funciono|sirve)|sigue (sin|fallando)|te (equivocaste|has equivocado|olvidaste|falto)|olvidaste',
  "c'est (faux|incorrect)|(n'est|c'est) pas (ca|correct|bon|ce que|l[ea] bon(ne)?)|(marche|fonctionne) (toujours )?pas|pas (marche|fonctionne)|(tu as|vous avez|t'as) oublie|tu t'es trompe|(le|la) mauvaise?",
  '(esta|ta|ficou) errad[oa]|nao (funciona|funcionou|deu certo|e isso|era isso|esta certo)|voce (esqueceu|errou)',
  'sbagliat[oa]|non (funziona|ha funzionato|e (giusto|corretto|quello))|hai dimenticato',
  'klopt niet|is (fout|verkeerd)|werkt (nog steeds )?niet|de verkeerde|je bent .{0,40}vergeten',
  'nie dzia[lł]a|to nie to|jest zle|yanl[iı]s|calısmıyor|olmadı|(det )?ar fel|fungerar inte|itu salah|sai roi',
  'неправильно|неверно|не (работает|сработало|то|так)|ты (забыла?|ошибся|ошиблась)|не працює',
  'गलत|خطأ|غلط|λάθος',
  '不对|不對|错了|錯了|不正确|还是不行|没成功|不是我要|你忘了|違います|違う|間違って|動かない|틀렸|잘못됐|아니잖|작동하지 않|👎',
);

/** Wording that holds a complaint's words and is none: a denial of one, a condition, a question, or the person's own slip. */
const NO_COMPLAINT = phrases(
  "(nothing|not|anything|something|what|whatever|whichever)('s| is| was| went)? wrong|if|unless|whether|in case|(find|check|see|tell me|explain) (out )?(why|which|what)|^(why )?(is|are|does|do)(?= .*\\?)|^(which|how many|who|were|list|find|show)|(glad|good thing|thanks for)|you (didn't|did not) (have|need) to",
  "(\\w+n't|not|no longer) (\\w+ ){1,2}any ?more|^(please )?(write|draft|tell (?!me)\\w+|translate|remind|reply|email|text)",
  'my (bad|mistake|fault|typo)|i (was wrong|(gave|told|sent) you the wrong|mistyped|misspoke)|i (used|picked|sent|put|got|chose) the wrong',
  'nichts? (ist )?falsch|mein fehler|falls|wenn|no esta mal|mi (error|culpa)|ma faute|если',
  '对不对|如果',
);

const THANKS = phrases(
  "thanks?|thank you|thx|ty|cheers|much appreciated|(that|it|this) (works|worked|did it|did the trick|fixed it|helps|helped)|works (now|great|fine)|looks (good|great|right)|lgtm|(well|nicely) done|(good|great|nice) (job|work)|spot on|(exactly|just) what i|all good|that's (right|correct|perfect|great)",
  '^(ok(ay)?,? |yes,? |yep,? )?(perfect|great|excellent|awesome|brilliant|nice|lovely|wonderful|super|perfekt|prima|passt|perfecto|genial|parfait|perfetto|perfeito|otimo|top)(?= *([,.!:;—–-]|$))',
  'danke\\w*|vielen dank|hat geklappt|gracias|merci|obrigad[oa]|valeu|grazie|bedankt|dank je|dankjewel|dzieki|dziekuje|tesekkur\\w*|tack|takk|kiitos|terima kasih|спасибо|отлично|дякую',
  '谢谢|謝謝|多谢|感谢|完美|太好了|ありがと|完璧|감사합니다|고마워|👍|🙏|🎉',
);

/** Thanks that decline, or that are paid in advance or for the effort alone. */
const MERE_COURTESY = phrases(
  'no,? thanks?|in advance|anyway|for (trying|nothing)|thanks to|but|however|never ?mind|nein,? danke|trotzdem|aber|no,? gracias|pero|non,? merci|mais|quand meme|но',
  '但是',
);

export interface Reaction {
  kind: 'complaint' | 'thanks';
  /** The sentence that shows it. */
  words: string;
}

/** A reaction comes first in a message; what follows is the next request. */
const OPENING_SENTENCES = 3;
/** Thanks that end a longer sentence are for the request that it makes. */
const THANKS_WITHIN = 24;

export function isNoComplaint(plainText: string): boolean {
  return NO_COMPLAINT.test(plainText);
}

/** How the person took the last answer, going by their next message. */
export function reactionIn(message: string): Reaction | null {
  const opening = sentencesOf(message.slice(0, 600)).slice(0, OPENING_SENTENCES);
  const complaint = opening.find((words) => {
    const text = plain(unquoted(words));
    return COMPLAINT.test(text) && !isNoComplaint(text);
  });
  if (complaint) return { kind: 'complaint', words: complaint };
  const thanks = opening.find((words, n) => {
    const at = plain(words).search(THANKS);
    const before = opening.slice(0, n).join(' ').length;
    return (at >= 0 && before + at <= THANKS_WITHIN && !words.endsWith('?')) || (at === 0 && n === 0);
  });
  return thanks && !MERE_COURTESY.test(plain(opening.join(' '))) ? { kind: 'thanks', words: thanks } : null;
}

const ASKS = phrases(
  'please|also|now|next|then|too(?=\\W*$)|as well|same|(can|could|would|will) you|^(and|ok|okay|yes|add|make|change|put|use|show|run|do)',
  'bitte|auch|jetzt|por favor|tambien|ahora|aussi|maintenant',
);
const STATES = phrases(
  "is|are|was|were|has|shows?|says?|gets?|would|should|came|went|\\w+n't|(it|that|there)'s|they're|^you \\w+ed|only|missing",
  'ist|sind|fehlt|fehlen|es|son|faltan?|est|sont|manque',
);

/** Whether a message only states something, and asks for nothing. Said of finished work, that is an objection. */
export function isBareStatement(message: string): boolean {
  const text = plain(message.slice(0, 300));
  return (
    STATES.test(text) &&
    !ASKS.test(text) &&
    !/[?？]/.test(text) &&
    !THANKS.test(text) &&
    !NO_COMPLAINT.test(text)
  );
}
