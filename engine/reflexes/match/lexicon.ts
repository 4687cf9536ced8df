import { foldText, UNSPACED_LETTER, wordsOf } from './tokens.ts';

export const wordSet = (list: string): Set<string> => new Set(foldText(list).trim().split(/\s+/));

/** Ways in which a word changes a request instead of naming something. */
export type Qualifier = 'negation' | 'condition' | 'second_task' | 'question' | 'follow_up' | 'extra_words';

/** English words that are never part of a value, however they are capitalised. */
const ALWAYS: Record<Qualifier, Set<string>> = {
  negation: wordSet(`not no never don't dont doesn't didn't won't can't cannot shouldn't isn't aren't wasn't
    mustn't without nor neither none nothing nobody noone nowhere except excluding nevermind nope
    oops whoops sorry rather vs versus`),
  condition:
    wordSet(`if unless but when whenever until till before after once only provided providing assuming
    whether while although though because depending pending otherwise or maybe perhaps suppose supposing`),
  second_task: wordSet('and then also afterwards afterward additionally'),
  question: wordSet(
    'what which who whom whose why how where did does is was were are has should would could',
  ),
  follow_up:
    wordSet(`i me you him her she it we us they them this that these those his its their theirs aforementioned my mine
    your our same again too another other others previous former latter usual ditto likewise instead whoever
    whatever whichever there here myself yourself himself herself itself themselves it's that's i'm`),
  extra_words: wordSet(`everyone everybody everything someone somebody something anyone anybody anything
    everywhere somewhere both each every either today tomorrow yesterday tonight now later soon asap twice
    thrice already yet ago earlier actually apparently probably possibly immediately urgently etc
    sometime someday anytime anyway tmrw tmr tomoz tonite yday eod rn tbd tbc idk jk nvm hypothetically pretend imagine`),
};

/** Words that often turn a request. They explain a miss, and tell a value from the words around it in mining. */
const USUALLY: Record<Qualifier, Set<string>> = {
  negation:
    wordSet(`stop cancel skip avoid nicht kein keine keinen nie niemals ohne außer pas ne jamais sans sauf
    aucun nunca sin excepto nadie não nao sem non mai senza niet geen nooit zonder inte ikke nie bez не нет без
    кроме ні değil hayır لا ليس بدون לא नहीं मत`),
  condition:
    wordSet(`first wenn falls aber nur erst bevor nachdem oder sofern si pero cuando solo sólo antes después
    o mais quand seulement avant après ou se mas quando só depois ma dopo prima als maar alleen om men jeśli ale
    если но когда только или после якщо eğer ama إذا لكن אם אבל अगर लेकिन`),
  second_task:
    wordSet(`plus und dann danach auch y luego también et puis ensuite aussi e poi anche também en dan ook
    och og oraz potem и потом затем также а ve sonra ثم و और फिर`),
  question:
    wordSet(`do have had can will shall may might must be been am warum wie wer wo wann hast ist qué cómo
    quién cuándo pourquoi comment qui quoi perché chi waarom hoe wie почему как кто что ли`),
  follow_up: wordSet(`he one ones last next latest ihn ihm ihr ihnen sie er es mich mir uns dies dieses diesen
    dasselbe denselben gleiche nochmal wieder él ella ellos ellas eso esto ese esa mismo misma lo le les lui elle eux
    ça cela ceci même encore ele ela eles isso isto mesmo lei loro questo quello stesso hem haar hen dit dat
    его её ее их ему ей им него неё нее них он она они это этого тоже снова`),
  extra_words:
    wordSet(`a an the all any some more less most many much few several half about around approximately
    at by for from in into of off on onto out over per since through to under up down upon via with within as like
    than so just very really still well back away right new old extra minus net gross incl including excl
    january february march july september october november december q1 q2 q3 q4 alone optional
    monday tuesday wednesday thursday friday saturday sunday morning afternoon evening night noon midnight
    day days week weeks weekend month months year years hour hours minute minutes time times
    daily weekly monthly yearly hourly two three four five six seven eight nine ten hundred thousand million
    heute morgen gestern jetzt später sofort alle alles für mit von zu bei an auf im am der die das den dem ein eine einen
    hoy mañana ayer ahora todos todas todo para por con del al el la los las un una de
    aujourd'hui demain hier maintenant tous tout pour avec dans sur du des une hoje amanhã ontem agora com
    oggi domani ieri tutti tutto vandaag gisteren voor met сегодня завтра вчера сейчас потом всех все всем для на в с`),
};

const UNSPACED: [Qualifier, RegExp][] = [
  [
    'negation',
    /不要|不用|不是|不能|先不|别|別|没有|沒有|取消|除了|ない|ません|やめ|以外|말고|하지|않|ไม่|อย่า/u,
  ],
  [
    'condition',
    /如果|但是|不过|除非|之前|之后|以后|或者|もし|なら|たら|けど|でも|前に|後で|만약|하지만|ถ้า|แต่/u,
  ],
  ['second_task', /然后|然後|并且|並且|并|还有|以及|そして|それから|してから|..[再和跟と]..|그리고|และ|แล้ว/u],
  ['question', /吗|嗎|什么|什麼|怎么|为什么|谁|哪|ですか|ますか|なぜ|誰|어떻게|누구|왜|ไหม/u],
  [
    'follow_up',
    /他|她|它|我|你|这|這|那|同样|一样|彼|これ|それ|あれ|この|その|あの|同じ|그녀|그것|이것|그거|같은|เขา/u,
  ],
  ['extra_words', /今天|明天|昨天|现在|所有|全部|每|今日|明日|昨日|全員|すべて|오늘|내일|어제|모두/u],
];

/** Verbs that begin a task. As a program's first argument they are a subcommand, not a value. */
export const VERBS =
  wordSet(`add apply approve archive ask bill book build call cancel cc change charge check clean clear
  close commit confirm copy create delete deploy destroy disable discard do down download drop edit email enable
  erase explain export fetch find fix force forget forward get give hold ignore import install invoice keep kill let
  list load lock log make mark merge message move notify open pause pay ping post preview print prune publish pull
  purge push put read reboot record redo refund reject reload remind remove rename reset restart restore resume
  revert review rollback run save schedule send set share show shutdown skip start stop submit sync tell text undo
  uninstall unlock up update upgrade upload use verify void wait warn wipe write`);

function turnIn(table: Record<Qualifier, Set<string>>, word: string): Qualifier | undefined {
  return (Object.keys(table) as Qualifier[]).find((turn) => table[turn].has(word));
}

export const certainQualifier = (word: string): Qualifier | undefined => turnIn(ALWAYS, word);
export const likelyQualifier = (word: string): Qualifier | undefined => turnIn(USUALLY, word);

/** The words of `text` that turn a request, in any of the languages above. */
export function qualifiersIn(text: string): { turn: Qualifier; word: string }[] {
  const spaced = wordsOf(text).flatMap((word) => {
    const turn = certainQualifier(word) ?? likelyQualifier(word);
    return turn ? [{ turn, word }] : [];
  });
  return [...spaced, ...unspacedTurns(text)];
}

function unspacedTurns(text: string): { turn: Qualifier; word: string }[] {
  if (!UNSPACED_LETTER.test(text)) return [];
  return UNSPACED.flatMap(([turn, pattern]) => {
    const word = pattern.exec(text)?.[0];
    return word ? [{ turn, word }] : [];
  });
}

const MEANING: Record<Qualifier, string> = {
  negation: 'may negate the request',
  condition: 'adds a condition',
  second_task: 'may add a second task',
  question: 'asks about the task',
  follow_up: 'leans on earlier turns',
  extra_words: 'is more than the reflex accounts for',
};

export function qualifierReason(turn: Qualifier, word: string): { code: Qualifier; detail: string } {
  return { code: turn, detail: `"${word}" ${MEANING[turn]}.` };
}
