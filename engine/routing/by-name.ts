import type { Reason } from '../../shared/reason.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import type { SlotValues } from '../../shared/reflex/slots.ts';
import { valueStatusOf } from '../reflexes/match/new-values.ts';
import { readSlot } from '../reflexes/match/values.ts';

const CALL = /^(?:run\s+)?(?:the\s+)?reflex\s+([a-z0-9][a-z0-9._-]*)(\s.*)?$/is;
/** Phones curl quotation marks as they are typed. */
const PAIR = /\s+(\w+)=(?:["“]([^"“”]*)["”]|'([^']*)'|([^\s"“”]+))/gy;

export interface NamedCall {
  name: string;
  rest: string;
}

/** `reflex send-invoice client="Acme Ltd" amount=200`. */
export function namedCall(text: string): NamedCall | null {
  const [, name, rest = ''] = CALL.exec(text.trim()) ?? [];
  return name ? { name: name.toLowerCase(), rest } : null;
}

/** Each slot exactly once, within its limits, and nothing else. */
export function slotsOfCall(
  file: ReflexFile,
  { rest }: NamedCall,
  now: Date,
  timeZone?: string,
): { slots: SlotValues } | { reason: Reason } {
  const pairs = [...rest.matchAll(PAIR)];
  const given = new Map(
    pairs.map(([, name, double, single, bare]) => [name, double ?? single ?? bare ?? '']),
  );
  const wanted = Object.entries(file.slots);
  const whole = pairs.map(([pair]) => pair).join('') === rest;
  if (!whole || pairs.length !== wanted.length || !wanted.every(([name]) => given.has(name))) {
    const usage = ['reflex', file.name, ...wanted.map(([name]) => `${name}=…`)].join(' ');
    return { reason: { code: 'bad_call', detail: `Call it as: ${usage}` } };
  }
  const slots: SlotValues = {};
  for (const [name, slot] of wanted) {
    const setting = { now, timeZone, quoted: true, byName: true };
    const reading = readSlot(slot, given.get(name) ?? '', setting);
    if ('reason' in reading) return reading;
    const status = valueStatusOf(file, name, reading.value, setting);
    if ('reason' in status) return status;
    slots[name] = reading.value;
  }
  return { slots };
}
