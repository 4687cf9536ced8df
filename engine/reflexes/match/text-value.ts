import type { RE2JS } from 're2js';
import type { Reason } from '../../../shared/reason.ts';
import { DEFAULT_MAX_WORDS, type SlotOf } from '../../../shared/reflex/slots.ts';
import { plural } from '../../../shared/words.ts';
import { compilePattern } from '../program/capture.ts';
import { certainQualifier, qualifierReason } from './lexicon.ts';
import { outside, type SlotReading, type Setting } from './reading.ts';
import { foldText, UNSPACED_LETTER, wordsOf } from './tokens.ts';

type TextSlot = SlotOf<'text'>;

export const DEFAULT_MAX_LENGTH = 80;

interface Seen {
  values: Map<string, string>;
  words: Set<string>;
  /** Every character that a seen value has. */
  characters: Set<string>;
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
    values: new Map(values.map((value) => [foldText(value), value])),
    words: new Set(values.flatMap(wordsOf)),
    characters: new Set(values.join('')),
    pattern: compiled(slot.pattern),
  };
  remembered.set(slot, seen);
  return seen;
}

function breaksLimits(slot: TextSlot, value: string, seen: Seen): Reason | undefined {
  const [maxWords, maxLength] = [slot.max_words ?? DEFAULT_MAX_WORDS, slot.max_length ?? DEFAULT_MAX_LENGTH];
  if (value.length > maxLength) return outside(value, `is longer than ${plural(maxLength, 'character')}`);
  if (partsOf(value).length > maxWords) return outside(value, `has more than ${maxWords} word(s)`);
  if (seen.pattern === null) return outside(value, 'cannot be checked: the pattern is not valid');
  if (seen.pattern && !seen.pattern.matches(value)) return outside(value, `does not fit ${slot.pattern}`);
  return undefined;
}

function oddCharacter(slot: TextSlot, value: string, seen: Seen, { quoted }: Setting): Reason | undefined {
  const harmless = quoted ? /[/:@+=#,()!?%]/ : slot.form === 'name' && !value.includes(' + ') ? /\+/ : /$^/;
  const odd = [
    ...value.matchAll(/^['.]|[^s]'$|[^\p{L}\p{M}\p{N} '’&._・·-]|(?<= )-|(?<=\p{L}{5})\.(?= )|&&/gu),
  ].find(
    ([mark]) =>
      slot.pattern === undefined && !harmless.test(mark) && !(mark !== '.' && seen.characters.has(mark)),
  );
  return odd && outside(value, `holds "${odd[0]}", which earlier values did not`);
}

function extendsSeenValue(value: string, seen: Seen): Reason | undefined {
  const folded = ` ${foldText(value).replaceAll("'s ", ' ')} `;
  for (const [known, spelled] of seen.values) {
    if (folded.includes(UNSPACED_LETTER.test(known) && known.length > 1 ? known : ` ${known} `))
      return { code: 'extra_words', detail: `"${value}" is "${spelled}" and something more.` };
  }
  return undefined;
}

function turningWord(value: string, seen: Seen, { ownWords }: Setting): Reason | undefined {
  const words = partsOf(foldText(value));
  for (const word of words.filter((each) => !seen.words.has(each))) {
    const turn =
      certainQualifier(word) ?? (words.length > 1 && ownWords?.has(word) ? 'extra_words' : undefined);
    if (turn) return qualifierReason(turn, word);
  }
  return undefined;
}

/** "Birch & Bloom", "Ana de la Cruz", "d'Arcy", "eBay", "Studio 54", and any script that has no capitals. */
export function looksLikeName(value: string): boolean {
  const parts = partsOf(value);
  const capitalised = (part: string) => /\p{Lu}/u.test(part) || !/\p{Ll}/u.test(part);
  const joins = (part: string, i: number) => part.length <= 3 && i < parts.length - 1;
  return /\p{L}/u.test(value) && parts.every((part, i) => capitalised(part) || joins(part, i));
}

/** What plainly speaks against a new value. Finding nothing is no proof: "total" looks as much like a name as "hooli". */
export function doubtAbout(slot: TextSlot, value: string, setting: Setting): Reason | undefined {
  const seen = seenOf(slot);
  const isName = slot.form === 'name';
  // Quotes settle where a value begins and ends, so that any words may stand inside them.
  if (setting.quoted)
    return !isName && value.includes(' ') ? undefined : oddCharacter(slot, value, seen, setting);
  const isMixed = isName && (setting.cased ?? true) && /\p{Lu}/u.test(value) && !looksLikeName(value);
  return (
    turningWord(value, seen, setting) ??
    oddCharacter(slot, value, seen, setting) ??
    extendsSeenValue(value, seen) ??
    (isMixed
      ? { code: 'extra_words', detail: `"${value}" is not written as a name, as earlier values were.` }
      : undefined)
  );
}

export const isSeenText = (slot: TextSlot, value: string): boolean =>
  seenOf(slot).values.has(foldText(value));

export function readTextSlot(slot: TextSlot, text: string, setting: Setting): SlotReading {
  const seen = seenOf(slot);
  const typed = text.replace(/ {2,}/g, ' ');
  const reason = breaksLimits(slot, typed, seen);
  if (reason) return { reason };
  return {
    value: spelling(slot, typed, seen.values.get(foldText(typed)) ?? setting.learned?.(typed), setting),
  };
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
