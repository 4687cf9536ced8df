import type { Slot, SlotOf } from '../../../shared/reflex/slots.ts';
import { plural } from '../../../shared/words.ts';
import { formatClock } from '../program/clock.ts';
import { parseDate } from './dates.ts';
import { outside, type SlotReading, type Setting } from './reading.ts';
import { readTextSlot } from './text-value.ts';
import { foldText } from './tokens.ts';
import { certainQualifier, likelyQualifier } from './lexicon.ts';

const no = (text: string, why: string): SlotReading => ({ reason: outside(text, why) });

/** The plain digits of a number as people write it, or null. */
export function parseNumber(text: string, decimalComma = false): string | null {
  if (decimalComma && /^-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$/.test(text))
    return text.replaceAll('.', '').replace(',', '.');
  if (/^-?\d+(\.\d+)?$/.test(text)) return text;
  return /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(',', '') : null;
}

function readNumber(slot: SlotOf<'number'>, text: string): SlotReading {
  const value = parseNumber(text.normalize('NFKC'), slot.decimal_comma);
  if (value === null) return no(text, 'is not a number');
  // A leading minus reads as an option to a command, so negative numbers must be asked for.
  const min = slot.min ?? 0;
  if (Number(value) < min || (min >= 0 && value.startsWith('-'))) return no(text, `is under ${min}`);
  if (slot.max !== undefined && Number(value) > slot.max) return no(text, `is over ${slot.max}`);
  if (slot.decimals !== undefined && (value.split('.')[1] ?? '').length > slot.decimals)
    return no(
      text,
      slot.decimals === 0 ? 'is not a whole number' : `has more than ${plural(slot.decimals, 'decimal')}`,
    );
  return { value };
}

function isUnder(path: string, folder: string): boolean {
  const absolute = /^([/\\]|[a-z]:)/i.test(path);
  if (folder === '.') return !absolute;
  const plain = (text: string) => `${text.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '')}/`;
  return plain(path).startsWith(plain(folder));
}

export const PATH_CHARACTERS = /^(?:[a-zA-Z]:\\)?[\p{L}\p{M}\p{N}_./\\@+%=#&'’() -]+$/u;

function readPath(slot: SlotOf<'path'>, text: string, { quoted }: Setting): SlotReading {
  if (!PATH_CHARACTERS.test(text) || text.length > 1024) return no(text, 'is not a plain path');
  if (!quoted) {
    // Unquoted, a space is safe only between a folder and an extension, which mark both ends.
    const [first = '', ...rest] = text.split(' ');
    const enclosed =
      /[/\\]/.test(first) && !/\.\w+$/.test(first) && /^[^./\\]+\.\w{1,5}$/.test(rest.join(' '));
    const turns = rest.some((word) => certainQualifier(foldText(word)) ?? likelyQualifier(foldText(word)));
    if (rest.length > 0 && (!enclosed || turns)) return no(text, 'has spaces but no quotes');
    if (!/[/\\.]/.test(text)) return no(text, 'does not look like a path');
  }
  if (!isUnder(text, slot.under ?? '.')) return no(text, `is not under ${slot.under ?? 'the work folder'}`);
  const endsWith = (extension: string) =>
    foldText(text).endsWith(`.${foldText(extension).replace(/^\./, '')}`);
  if (slot.extensions && !slot.extensions.some(endsWith))
    return no(text, `does not end in ${slot.extensions.join(' or ')}`);
  return { value: text };
}

export const EMAIL =
  /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}._%+'-]{0,63}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}$/u;

export function hostOf(text: string): string | null {
  if (!/^https?:\/\/[^\s"<>`\\]+$/i.test(text) || !URL.canParse(text)) return null;
  const url = new URL(text);
  return url.username || url.password ? null : url.hostname;
}

function readUrl(slot: SlotOf<'url'>, text: string): SlotReading {
  const host = hostOf(text);
  if (host === null) return no(text, 'is not a web address');
  if (slot.hosts && !slot.hosts.some((allowed) => foldText(allowed) === host))
    return no(text, `is not on ${slot.hosts.join(' or ')}`);
  return { value: text };
}

function readChoice(slot: SlotOf<'choice'>, text: string): SlotReading {
  const plain = (option: string) => foldText(option).replace(/\s+/g, ' ');
  const value =
    slot.of.find((option) => option === text) ?? slot.of.find((option) => plain(option) === plain(text));
  return value === undefined ? no(text, `is not one of ${slot.of.join(', ')}`) : { value };
}

function readDate(slot: SlotOf<'date'>, text: string, { now, timeZone }: Setting): SlotReading {
  const date = parseDate(text, now, timeZone);
  return date
    ? { value: formatClock({ days: 0, format: slot.format ?? '%Y-%m-%d' }, date) }
    : no(text, 'is not a full date');
}

/** Holds one value against its slot's type and limits. Whether it is known is for `valueStatusOf`. */
export function readSlot(slot: Slot, text: string, setting: Setting): SlotReading {
  if (slot.type === 'choice') return readChoice(slot, text);
  if (slot.type === 'number') return readNumber(slot, text);
  if (text === '' || /[\p{Cc}\p{Zl}\p{Zp}\p{Co}\u202a-\u202e\u2066-\u2069]/u.test(text))
    return no(text, 'is not one line of text');
  if (text.startsWith('-')) return no(text, 'would be read as an option');
  if (/(^|[/\\ ])\.\.([/\\]|$)/.test(text)) return no(text, 'climbs out of its folder');
  switch (slot.type) {
    case 'date':
      return readDate(slot, text, setting);
    case 'path':
      return readPath(slot, text, setting);
    case 'email':
      return EMAIL.test(text) ? { value: text } : no(text, 'is not an e-mail address');
    case 'url':
      return readUrl(slot, text);
    case 'text':
      return readTextSlot(slot, text, setting);
  }
}
