import { isIP } from 'node:net';
import type { SlotOf } from '../../../shared/reflex/slots.ts';
import { isWrittenDate } from './dates.ts';

type Kind = (value: string) => boolean;

/** So many digits are a telephone, a chat or an account, and no amount. */
export const isLongNumber = (value: string): boolean => /^[+-]?\d{9,}$/.test(value);

function isAddress(value: string): boolean {
  const [, address = value] = /^(.+)\/\d{1,3}$/.exec(value) ?? /^([\d.]+):\d{1,5}$/.exec(value) ?? [];
  return isIP(address) !== 0;
}

const isTime: Kind = (value) => /^([01]?\d|2[0-3])(:[0-5]\d){1,2}$/.test(value);

/** Not every run of digits in their layout is one of these. */
const BOUNDED: Kind[] = [isWrittenDate, isTime, isAddress];

/** Text that can be checked without having been seen. An address is also a version, so the narrower kinds come first. */
const KINDS: Kind[] = [
  ...BOUNDED,
  (value) => /^v?\d+(\.\d+)+(-[a-z]*\.?\d+)?$/i.test(value),
  // With its sign or its unit, as in "#41" and "512M".
  (value) => /^#?\d{1,8}([.,]\d+)?(%|[a-z]{1,2})?$/i.test(value),
];

const isGlob: Kind = (value) => value.includes('*') && !/[\s@]/.test(value);
const isPath: Kind = (value) => value.includes('/') && !/[\s@]/.test(value);

/** For a slot whose values were too mixed for a `path`. No word is a glob, but "n/a" and "and/or" look like paths. */
export function isAmongPaths({ seen = [] }: SlotOf<'text'>, value: string): boolean {
  if (isGlob(value)) return seen.some(isGlob);
  return isPath(value) && seen.filter(isPath).length * 2 > seen.length;
}

/** "25:61", "2026-13" or "10.0.999.1", in a slot that has held nothing but real ones. */
export function isImpossible({ seen = [] }: SlotOf<'text'>, value: string): boolean {
  if (seen.length === 0 || !/^\d[\d:./TWQ -]*$/.test(value)) return false;
  return BOUNDED.some((isReal) => !isReal(value) && seen.every(isReal));
}

const unitOf = (value: string): string => /(?<=^#?[\d.,]+)\D*$/.exec(value)?.[0].toLowerCase() ?? '';
const kinds = new WeakMap<SlotOf<'text'>, Kind[]>();

function kindsOf({ seen = [], pattern }: SlotOf<'text'>): Kind[] {
  if (seen.length === 0) return pattern === undefined ? [] : KINDS;
  const kind = KINDS.find((test) => seen.filter(test).length * 2 > seen.length);
  const units = new Set(seen.map(unitOf));
  return kind ? [(value) => kind(value) && units.has(unitOf(value))] : [];
}

/** Whether the value is a date, a time, an IP address, a version or a number, in a slot that holds such things. */
export function isOfOpenKind(slot: SlotOf<'text'>, value: string): boolean {
  const own = kinds.get(slot) ?? kindsOf(slot);
  kinds.set(slot, own);
  return own.some((test) => test(value));
}
