import type { RE2JS } from 're2js';
import type { Reason } from '../../../shared/reason.ts';
import { DEFAULT_MAX_WORDS, type Slot, type SlotOf, type SlotValues } from '../../../shared/reflex/slots.ts';
import { compilePattern } from '../program/capture.ts';
import {
  certainTurn,
  likelyTurn,
  NAME_PARTICLES,
  PLAIN_VERBS,
  qualifies,
  type Turn,
  turnReason,
  unspacedTurns,
  VERBS,
} from './lexicon.ts';
import { isAdverb, isModifier, modifiesWhatPrecedes, PREPOSITIONS } from './modifiers.ts';
import { fold, UNSPACED_LETTER, wordsOf } from './tokens.ts';
import { outside, type Reading, type Setting } from './reading.ts';

type TextSlot = SlotOf<'text'>;

export const DEFAULT_MAX_LENGTH = 80;
/** Where capitals cannot mark a name's end, it may be this long, or as long as one already seen. */
const UNMARKED_WORDS = 2;
const UNSPACED_LETTERS = 12;

interface Seen {
  values: Map<string, string>;
  words: Set<string>;
  /** Every character that a seen value has. */
  characters: Set<string>;
  mostWords: number;
  longest: number;
  pattern: RE2JS | null | undefined;
}

const partsOf = (value: string) => value.split(' ').filter((part) => part !== '&');
const remembered = new WeakMap<TextSlot, Seen>();

function compiled(pattern: string | undefined): RE2JS | null | undefined {
  try {
    return pattern === undefined ? undefined : compilePattern(pattern);
  } catch {
    return null;
  }
}

function seenOf(slot: TextSlot): Seen {
  const values = slot.seen ?? [];
  const seen = remembered.get(slot) ?? {
    values: new Map(values.map((value) => [fold(value), value])),
    words: new Set(values.flatMap(wordsOf)),
    characters: new Set(values.join('')),
    mostWords: Math.max(0, ...values.map((value) => partsOf(value).length)),
    longest: Math.max(0, ...values.map((value) => value.length)),
    pattern: compiled(slot.pattern),
  };
  remembered.set(slot, seen);
  return seen;
}

function breaksLimits(slot: TextSlot, value: string, seen: Seen): Reason | undefined {
  const [maxWords, maxLength] = [slot.max_words ?? DEFAULT_MAX_WORDS, slot.max_length ?? DEFAULT_MAX_LENGTH];
  if (value.length > maxLength) return outside(value, `is longer than ${maxLength} characters`);
  if (partsOf(value).length > maxWords) return outside(value, `has more than ${maxWords} word(s)`);
  if (seen.pattern === null) return outside(value, 'cannot be checked: the pattern is not valid');
  if (seen.pattern && !seen.pattern.matches(value)) return outside(value, `does not fit ${slot.pattern}`);
  return undefined;
}

function oddCharacter(slot: TextSlot, value: string, seen: Seen, { quoted }: Setting): Reason | undefined {
  const harmless = quoted ? /[/:@+=#,()!?%]/ : slot.form === 'name' && !value.includes(' + ') ? /\+/ : /$^/;
  const plain = value.replace(/, (?=(?:inc|ltd|llc|jr|sr)\.?$)/i, ' ');
  const odd = [
    ...plain.matchAll(
      /^['.]|[^s]'$|[^\p{L}\p{M}\p{N} '’&._・·-]|(?<= )-|(?<=\p{L}{3})(?<!\b(?:Mrs|Prof|Inc|Ltd|Corp|Bros|Ste))\.(?= )|&&/gu,
    ),
  ].find(
    ([mark]) =>
      slot.pattern === undefined && !harmless.test(mark) && !(mark !== '.' && seen.characters.has(mark)),
  );
  return odd && outside(value, `holds "${odd[0]}", which earlier values did not`);
}

const NAME_JOINT = /'s |[ -]/;

const moreThan = (value: string, known: string): Reason => ({
  code: 'extra_words',
  detail: `"${value}" is "${known}" and something more.`,
});

function extendsSeenValue(value: string, seen: Seen, isName: boolean): Reason | undefined {
  const folded = ` ${fold(value)} `;
  // "api-v2" is another service, but "Copperline's Lawyer" is no other name.
  const loosened = isName ? folded.split(NAME_JOINT).join(' ') : folded;
  for (const [known, spelled] of seen.values) {
    const sought = UNSPACED_LETTER.test(known) && known.length > 1 ? known : ` ${known} `;
    if (folded.includes(sought) || loosened.includes(sought)) return moreThan(value, spelled);
  }
  return undefined;
}

/** A customer's name is known even to the reflex that has only ever paid vendors. */
function extendsOtherName(value: string, { knownName }: Setting): Reason | undefined {
  if (!knownName || knownName(fold(value))) return undefined;
  const parts = fold(value).split(NAME_JOINT);
  const stretches = parts.flatMap((_, from) =>
    parts.slice(from).map((_, more) => parts.slice(from, from + more + 1).join(' ')),
  );
  const known = stretches.map(knownName).find(Boolean);
  return known === undefined ? undefined : moreThan(value, known);
}

const LEGAL_FORM = String.raw`(?:inc|ltd|llc|plc|gmbh|corp)\b`;
const hasNumber = (parts: string[]) => parts.some((part) => /^\p{Nd}[\p{Nd}.,]*$/u.test(part));
const scriptsMeet = (parts: string[]) =>
  parts.some((part) => /\p{sc=Latin}/u.test(part)) &&
  parts.some((part) => /^[^\p{sc=Latin}]*$/u.test(part) && /\p{L}/u.test(part));
const PAST_LEGAL_FORM = new RegExp(String.raw` ${LEGAL_FORM}\.? (?!(?:& )?(?:co\b|${LEGAL_FORM}))`, 'i');

/** Signs that a value is two things, which count unless the values seen show them too. */
const SEAMS: [test: (parts: string[]) => boolean, what: string][] = [
  [hasNumber, 'holds a number'],
  [scriptsMeet, 'changes script'],
  [(parts) => PAST_LEGAL_FORM.test(parts.join(' ')), 'goes on after the end of a company’s name'],
];

function seamIn(value: string, seen: Seen): Reason | undefined {
  const [, what] =
    SEAMS.find(
      ([test]) => test(value.split(' ')) && ![...seen.values.values()].some((each) => test(each.split(' '))),
    ) ?? [];
  return what === undefined
    ? undefined
    : {
        code: 'extra_words',
        detail: `"${value}" ${what}, which earlier values did not. Put it in quotes if it is meant as a value.`,
      };
}

/** Capitals let one begin a name or stand inside it: "Second Cup", "Big Fast Cars". */
function modifierIn(value: string, seen: Seen, isName: boolean, marked: boolean): Reason | undefined {
  const words = partsOf(fold(value));
  const found = words.find((word, i) => {
    if (seen.words.has(word)) return false;
    if (i > 0 && (PREPOSITIONS.has(word) || (!marked && modifiesWhatPrecedes(word)))) return true;
    if (marked && i < words.length - 1) return false;
    // Alone, "Calendly" is a name, and "fast-search" a flag.
    if (isName && i > 0) return isAdverb(word) || [word, ...word.split('-')].some(isModifier);
    return isModifier(word) || (!isName && isAdverb(word));
  });
  const [only = ''] = words;
  if (found !== undefined) return turnReason('extra_words', found);
  return words.length === 1 && PLAIN_VERBS.has(only) ? turnReason('second_task', only) : undefined;
}

/**
 * "May Chen", "New Leaf" and "Maria do Carmo" are names; "Acme Nicht" and "Acme Und Zenith" are not.
 * Nearly every syllable of a romanised name ("Tran Thi Mai", "Li Ma") is a small word in some language.
 */
function mayBeInName(turn: Turn, word: string, at: number, words: number): boolean {
  if (at === words - 1)
    return turn === 'question' ? words === 2 : turn !== 'extra_words' && /^[a-z]{2,3}$/.test(word);
  return at === 0 || turn === 'extra_words' || turn === 'question' || NAME_PARTICLES.has(word);
}

/** `marked`: the capitals of a name show which words belong to it. */
function turningWord(
  value: string,
  seen: Seen,
  marked: boolean,
  { ownWords, opens }: Setting,
): Reason | undefined {
  const words = partsOf(value).flatMap((part) => (/[\d./@_:&]/.test(part) ? [fold(part)] : wordsOf(part)));
  const several = words.length > 1;
  for (const [i, word] of words.entries()) {
    const certain = certainTurn(word) ?? certainTurn(word.replace(/'s$|\.$/, ''));
    if (certain) return turnReason(certain, word);
    if (several && seen.words.has(word)) continue;
    const capitalised = marked && several && !(opens && i === 0 && word !== 'the');
    const likely = likelyTurn(word) ?? (several && qualifies(word, capitalised) ? 'extra_words' : undefined);
    if (likely && !(capitalised && mayBeInName(likely, word, i, words.length)))
      return turnReason(likely, word);
    if (several && PLAIN_VERBS.has(word)) return turnReason('second_task', word);
    if (several && !marked && ownWords?.has(word)) return turnReason('extra_words', word);
    if (several && !capitalised && VERBS.has(word)) return turnReason('second_task', word);
  }
  if (/\b(?:dry|test|trial)[ -]run\b/i.test(value)) return turnReason('extra_words', value);
  const [unspaced] = unspacedTurns(value);
  return unspaced && turnReason(unspaced.turn, unspaced.word);
}

/** "Birch & Bloom", "Ana de la Cruz", "d'Arcy", "eBay", "Studio 54", and any script that has no capitals. */
export function looksLikeName(value: string): boolean {
  const parts = partsOf(value);
  const capitalised = (part: string) => /\p{Lu}/u.test(part) || !/\p{Ll}/u.test(part);
  const joins = (part: string, i: number) =>
    NAME_PARTICLES.has(part) &&
    (i < parts.length - 1 ? i > 0 || /^(de|van|von)$/.test(part) : /^(plc|ltd|llc|inc)$/.test(part));
  return /\p{L}/u.test(value) && parts.every((part, i) => capitalised(part) || joins(part, i));
}

function isNoName(value: string, seen: Seen, setting: Setting): Reason | undefined {
  // A phone capitalises the first word of a request and leaves the name as it was typed.
  const cased = (setting.cased ?? true) && (/\p{Lu}/u.test(value) || !/\p{Ll}/u.test(value));
  if (!/\p{L}/u.test(value) || (cased && !looksLikeName(value)))
    return { code: 'extra_words', detail: `"${value}" is not written as a name, as earlier values were.` };
  const marked = cased && /\p{Lu}/u.test(value);
  const unspaced = value.split(UNSPACED_LETTER).length - 1;
  const tooLong = partsOf(value).length > Math.max(UNMARKED_WORDS, seen.mostWords) + (cased ? 1 : 0);
  if ((!marked && tooLong) || unspaced > Math.max(UNSPACED_LETTERS, seen.longest))
    return { code: 'extra_words', detail: `Nothing shows where the name ends in "${value}".` };
  return undefined;
}

/**
 * "Hooli Deposit" and "Fjord Bikes" look alike. What tells them apart is whether the last word is one that this
 * reflex, or this person, uses for something other than a name. The same holds for a slot of one plain word,
 * unless its values are such words themselves.
 */
function ordinaryWord(slot: TextSlot, value: string, seen: Seen, setting: Setting): Reason | undefined {
  const { ownWords, stepWords, isOrdinary = () => false } = setting;
  const parts = partsOf(fold(value));
  const last = parts.at(-1) ?? '';
  const applies = slot.form === 'name' ? parts.length > 1 : slot.max_words === 1 && seen.values.size > 0;
  if (!applies || setting.quoted || slot.pattern || seen.words.has(last) || NAME_PARTICLES.has(last))
    return undefined;
  const forms = [last, last.endsWith('s') ? last.slice(0, -1) : `${last}s`];
  const doubt = (whose: string) => ({
    code: 'extra_words',
    detail: `"${value}" is new, and "${last}" is ${whose}. Put it in quotes if it is meant as a value.`,
  });
  if (forms.some((word) => ownWords?.has(word) || stepWords?.has(word)))
    return doubt("one of the reflex's own words");
  // Firms are often called by a plural, so having typed "stone" casts no doubt on "Marble Stones".
  if (![last, `${last}s`].some(isOrdinary)) return undefined;
  const areOrdinary =
    parts.length === 1 && [...seen.values.keys()].filter(isOrdinary).length * 2 > seen.values.size;
  return areOrdinary ? undefined : doubt('an ordinary word in earlier requests');
}

function doubtAbout(slot: TextSlot, value: string, seen: Seen, setting: Setting): Reason | undefined {
  if (slot.new_values === 'decline')
    return outside(value, 'is new, and this slot takes only the values seen');
  const isName = slot.form === 'name';
  // Quotes settle where free text begins and ends, so that any words may stand inside them.
  if (setting.quoted && !isName && value.includes(' ')) return undefined;
  const marked = isName && (setting.cased ?? true) && /\p{Lu}/u.test(value);
  const asks = slot.new_values === 'ask';
  // Whether a capitalised word belongs to a name is hers to say, when she is shown the value.
  if (asks && marked && looksLikeName(value) && !wordsOf(value).some(certainTurn))
    return oddCharacter(slot, value, seen, setting);
  // Quotes, or her own eyes, settle these.
  const isBare =
    !setting.quoted && !asks && !slot.pattern && (isName || (slot.max_words === 1 && seen.values.size > 0));
  return (
    turningWord(value, seen, marked, setting) ??
    oddCharacter(slot, value, seen, setting) ??
    extendsSeenValue(value, seen, isName) ??
    (isName && !setting.quoted ? isNoName(value, seen, setting) : undefined) ??
    (isBare ? (modifierIn(value, seen, isName, marked) ?? seamIn(value, seen)) : undefined) ??
    (isBare && isName ? extendsOtherName(value, setting) : undefined) ??
    (asks ? undefined : ordinaryWord(slot, value, seen, setting))
  );
}

export function readText(slot: TextSlot, text: string, setting: Setting): Reading {
  const seen = seenOf(slot);
  const typed = text.replace(/ {2,}/g, ' ');
  const known = seen.values.get(fold(typed));
  const reason =
    breaksLimits(slot, typed, seen) ??
    (known === undefined ? doubtAbout(slot, typed, seen, setting) : undefined);
  if (reason) return { reason };
  return { value: spelling(slot, typed, known, setting) };
}

/** The new values, as `name "value"`, that Hermes must show before anything runs. */
export function valuesToConfirm(slots: Record<string, Slot>, values: SlotValues): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const slot = slots[name];
    const asks = slot?.type === 'text' && slot.new_values === 'ask' && !seenOf(slot).values.has(fold(value));
    return asks ? [`${name} "${value}"`] : [];
  });
}

/** Letter case in a request means nothing, but to a program it may: where history shows the right one, that is used. */
function spelling(
  { case: wanted, seen = [] }: TextSlot,
  typed: string,
  known: string | undefined,
  setting: Setting,
): string {
  if (wanted) return wanted === 'lower' ? typed.toLowerCase() : typed.toUpperCase();
  if (setting.quoted || seen.includes(typed)) return typed;
  if (known !== undefined) return known;
  const byAccident = setting.cased === false || (setting.opens && /^\p{Lu}\P{Lu}*$/u.test(typed));
  return byAccident && seen.length > 1 && seen.every((value) => value === value.toLowerCase())
    ? typed.toLowerCase()
    : typed;
}
