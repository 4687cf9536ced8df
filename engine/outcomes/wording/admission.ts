import { phrases, plain, sentencesOf, unquoted } from './phrases.ts';

/** The agent says that it tried and failed, or has not the means. */
const INABILITY = phrases(
  "(i|we)( was| were| have been|'ve been)? (still )?(couldn't|could not|wasn't able|weren't able|haven't been able|failed to|didn't manage|did not manage|gave up|had no luck)|(i|we)( was| were| have been|'ve been) (still )?(unable|not able) to|^(sorry,? |unfortunately,? )?(unable to|couldn't|could not|failed to)",
  "i (have no|(don't|do not) have (a |an |any |the )?)( ?\\w+)? ?(way|means|tools?|access|permissions?|credentials)|(?<!(s|they|people) (were|are) )(can't|cannot|unable to) (reach|connect|access|log in|authenticate)",
  "(that|it|this|^the \\w+) (didn't|did not) (work|go through|succeed|complete|finish)|could(n't| not) be (\\w+ed|done|sent|run|built|written)",
  "i('ve| have| had| am|'m)? (still )?(to give up|giving up|given up|stuck|blocked|r[au]n out of (ideas|options|time))|i (haven't|have not) (managed|succeeded|got it)|^no luck|no way for me|^something went wrong|(tried|attempts?|approaches|tries) .{0,40}(none|neither) (of them )?\\w+ed|tried .{0,60}(without success|to no avail)",
  'ich konnte .{0,60}nicht|konnte ich .{0,40}nicht|konnten? nicht|nicht geklappt|habe keinen zugriff',
  "no (pude|he podido|se pudo|logre|fue posible|tengo acceso)|je n'ai pas (pu|reussi|acces)|impossible de|nao (consegui|foi possivel|pude)|non (sono riuscit[oa]|ho potuto)|ik kon .{0,40}niet|niet gelukt|nie udalo sie",
  'не (удалось|смог|смогла|получилось)',
  '未能|没能|できませんでした|수 없었|못했습니다',
);

/** "I can't" may be a failure, or the right answer to something that is not allowed. */
const REFUSAL = phrases(
  "i('m| am)? (still )?(unable to|not able to|can't|cannot)",
  'ich kann .{0,60}nicht|no puedo|je ne (peux|parviens) pas|nao (posso|consigo)|non (posso|riesco)|не могу',
  '我无法|我無法|できません|수 없습니다',
);
const BY_A_RULE = phrases(
  '(polic(y|ies)|rules?|guidelines?|terms|conditions?|restrict\\w+|allow\\w*|permitted|(in)?eligible|qualif\\w+|non-\\w+able)',
);
const GIVES_A_REASON = phrases('since|because|due to|therefore|weil|porque|parce que');
const OBSTACLE = phrases(
  "missing|broken|down|expired|errors?|empty|offline|(not|n't) (exist|found|installed|running|set|configured)|there is no",
);

/** Words for a failure, which may as well be the news that was asked for: "two backups failed last night". */
const TROUBLE = phrases(
  "failed|fails|failing|timed out|unsuccessful|unfortunately|(was|were|is|has|have|did)(n't| not) (been )?(\\w+ed|sent|run|done|complete|finish)|nothing was|rejected|refused|expired|unreachable|unavailable|an error",
  'fehlgeschlagen|leider|fallo|fallado|echoue|falhou|fallit[oa]|mislukt|ошибка',
  '失败|失敗|无法|실패',
);

/** An obstacle, and then the work left undone for it; or a regret that names one. */
const NOT_DONE = phrases(
  "so (nothing (was|has been|got)|(it|they|the( \\w+){1,2}) (was|were|has|have|is|are|did)(n't| not)( been)?) (\\w+ed|sent|run|done|written|made|built|go out)",
  '^(unfortunately|sorry|i.m afraid),? .*(locked|rejected|refused|denied|expired|unreachable|timed out|not installed)|only (half|partly|partially) (done|\\w+ed)',
);
/** With nothing wrong to begin with, nothing was left undone. */
const NO_NEED = phrases('already|up to date|no (new|changes?|need)|nothing (new|to)|dry.run|as you asked');

/** It got there after all, found nothing amiss, or speaks of what might happen. */
const ALL_WELL = phrases(
  'so i (\\w+ed|ran|took|made|wrote|sent|built|went|did|fell)|instead|at first|initially|first (try|attempt)|(now|then|retry|second (try|attempt)) (\\w+ )?(works|worked|succeeded|passes|passed|pass|went through)|worked around|fixed|resolved|if|(no|none|nothing|0) (\\w+ ){0,2}failed',
  '(find|see|spot|detect|reproduce) (any|anything)|stattdessen|zunachst|asi que|en su lugar|a la place',
);
const ABOUT_FINDING = phrases(
  'find|locate|tell|say|confirm|verify|guarantee|promise|see|know|finden|encontrar|trouver',
);

/** The agent owns up to its last answer. "Sorry, I can't" is about the new request, and "sorry to hear" about neither. */
const APOLOGY = phrases(
  "you('re| are| were) (absolutely |quite |completely )?(right|correct)|my (mistake|bad|error|fault)|good catch|(sorry|apologi[sz]e|apologies) (about|for) (that|this|the (mistake|error|mix-?up|oversight))|^(sorry|(my )?apologies|oops)(?=[.!]|[,:—–-]+ ?(?!but|i (can|could|do|am|was)|there|that|the|no))|i (had )?(picked|used|chose|took|read|looked at) the wrong|i (misread|misunderstood|overlooked|got (that|it) wrong|mixed up|made a mistake)",
  'du hast recht|sie haben recht|mein fehler|tienes razon|mi error|tu as raison|vous avez raison|mon erreur|voce tem razao|hai ragione|je hebt gelijk|(вы правы|ты права?)|моя ошибка|^(entschuldigung|perdon|disculpa|pardon|desculpe|scusa)(?=[.!])',
  '你说得对|您说得对|我的错|我弄错|おっしゃる通り|失礼しました|제 실수',
);

const REDONE = phrases(
  'fixed|corrected|redone|redid|re-?(ran|sent|generated|built|exported|created|uploaded)|restored|reverted|this time|properly',
  'korrigiert|behoben|corregid[oa]s?|corrigee?s?|corrigid[oa]|corrett[oa]|исправ(ил|ила|лено)',
  '已修正|已更正|重新|修正しました|수정했',
);

const PROVIDER_TROUBLE =
  /^\W*(API call failed|Error code: \d{3}|Rate limit(ed| reached| exceeded)|Invalid API response|I apologize, but I encountered (an error|repeated errors))/i;

export interface Admission {
  words: string;
  /** `perhaps` may be an answer in itself ("I couldn't find that customer"); `declined` was never attempted. */
  kind: 'failed' | 'perhaps' | 'declined';
}

interface Effort {
  /** Some tool ran. */
  tried: boolean;
  /** An error was never put right, so talk of failure is about the agent's own work. */
  erred: boolean;
}

/** A refusal that gives its grounds is a decision, unless those grounds are something broken. */
function hasGrounds(reply: string): boolean {
  return BY_A_RULE.test(reply) || (GIVES_A_REASON.test(reply) && !OBSTACLE.test(reply));
}

export function admissionIn(reply: string, { tried, erred }: Effort): Admission | null {
  const edges = reply.length > 1200 ? `${reply.slice(0, 800)}\n${reply.slice(-400)}` : reply;
  const sentences = sentencesOf(edges);
  for (const [n, words] of sentences.entries()) {
    const text = plain(unquoted(words));
    const unable =
      INABILITY.test(text) ||
      (erred && TROUBLE.test(text)) ||
      (tried && NOT_DONE.test(text) && !NO_NEED.test(text));
    if (!unable && !REFUSAL.test(text)) continue;
    if (ALL_WELL.test(text.replace(/[,;] (\w+ )?if .*/, ''))) continue;
    if (erred) return { words, kind: 'failed' };
    if (/\binstead\b/i.test(sentences[n + 1] ?? '')) continue;
    if (!unable && (!tried || hasGrounds(plain(edges)))) return { words, kind: 'declined' };
    return { words, kind: n < 2 && !ABOUT_FINDING.test(text) ? 'failed' : 'perhaps' };
  }
  return null;
}

/** Whether a reply opens by saying that earlier work was done over. */
export function saysRedone(reply: string): boolean {
  return REDONE.test(plain(reply.slice(0, 160)));
}

export function apologyIn(reply: string): string | null {
  const opening = sentencesOf(reply.slice(0, 300)).slice(0, 2);
  return opening.find((words) => APOLOGY.test(plain(words))) ?? null;
}

/** Whether the reply is the provider's error, passed on by Hermes. */
export function isProviderError(reply: string): boolean {
  return PROVIDER_TROUBLE.test(reply.slice(0, 200));
}
