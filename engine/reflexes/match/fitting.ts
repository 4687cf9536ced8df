import type { Reason } from '../../../shared/reason.ts';
import type { Slot, SlotValues } from '../../../shared/reflex/slots.ts';
import { type Cut, valueIn } from './cut.ts';
import type { Reading, Setting } from './reading.ts';
import { isSilent, type Request } from './request.ts';
import type { Hole, Template } from './template.ts';
import { areApart } from './tokens.ts';
import { readSlot } from './values.ts';

/** The most tokens in one value, and the most cuts tried for one template: together they bound a match. */
const VALUE_TOKENS = 96;
const CUTS = 2000;

/** Where the literal ends if it starts at token `from`, or -1. */
function afterLiteral({ key, offsets }: Request, literal: string, from: number): number {
  const start = offsets[from] ?? 0;
  if (!key.startsWith(literal, start)) return -1;
  let to = from;
  while ((offsets[to] ?? Infinity) < start + literal.length) to++;
  return offsets[to] === start + literal.length ? to : -1;
}

function trimmed(request: Request, hole: Hole, cut: Cut): Cut {
  let { from, to } = cut;
  const isArticle = (index: number) => request.tokens[index]?.key === 'the';
  while (from < to && isSilent(request, from) && (hole.article || !isArticle(from))) from++;
  while (from < to && isSilent(request, to - 1)) to--;
  return { from, to };
}

function cutsCleanly(request: Request, hole: Hole, slot: Slot, { from, to }: Cut): boolean {
  const { text, tokens } = request;
  const clean = (index: number, glued: boolean) => {
    const [left, right] = [tokens[index - 1], tokens[index]];
    if (glued || areApart(text, left, right)) return true;
    const touching = left?.end === right?.start;
    return slot.type === 'number' ? touching : text.slice(left?.end, right?.start) === ':';
  };
  if (slot.type === 'number' && to - from > 1 && tokens[from]?.kind !== 'symbol') return false;
  return from < to && clean(from, hole.glued[0]) && clean(to, hole.glued[1]);
}

function everyCut(request: Request, template: Template, slots: Record<string, Slot>): Cut[][] | null {
  const found: Cut[][] = [];
  let budget = CUTS;
  // Only the comma in "{{city}}, {{country}}" says that "Baker City" is not both.
  const runTogether = (hole: Hole, cuts: Cut[], { from }: Cut) =>
    hole.afterMark &&
    [hole, template.holes[cuts.length - 1]].every((each) => each && slots[each.slot]?.type === 'text') &&
    request.text.slice(request.tokens[from - 1]?.end, request.tokens[from]?.start).trim() === '';
  const extend = (cuts: Cut[], from: number): void => {
    const hole = template.holes[cuts.length];
    if (!hole) {
      if (request.offsets[from] === request.key.length) found.push(cuts);
      return;
    }
    const slot = slots[hole.slot];
    const last = Math.min(request.tokens.length, from + (slot?.type === 'number' ? 3 : VALUE_TOKENS));
    for (let to = from + 1; slot && to <= last && budget-- > 0; to++) {
      if (isSilent(request, to - 1)) continue;
      const next = afterLiteral(request, template.literals[cuts.length + 1] ?? '', to);
      const cut = next < 0 ? null : trimmed(request, hole, { from, to });
      if (cut && cutsCleanly(request, hole, slot, cut) && !runTogether(hole, cuts, cut))
        extend([...cuts, cut], next);
    }
  };
  const start = afterLiteral(request, template.literals[0] ?? '', 0);
  if (start >= 0) extend([], start);
  return budget > 0 ? found : null;
}

/** "Hello Fresh owes…" and "Studio 54 20": the words beside this value may well be part of it. */
function unclearEdge(request: Request, cuts: Cut[], index: number): boolean {
  const { tokens, doubtful, text } = request;
  const { from, to } = cuts[index] as Cut;
  const numbersMeet = (at: number) =>
    tokens[at - 1]?.kind === 'number' &&
    tokens[at]?.kind === 'number' &&
    text.slice(tokens[at - 1]?.end, tokens[at]?.start).trim() === '' &&
    areApart(text, tokens[at - 2], tokens[at - 1]) &&
    areApart(text, tokens[at], tokens[at + 1]);
  return (
    (from === 0 && doubtful[0]) ||
    (to === tokens.length && doubtful[1]) ||
    numbersMeet(from) ||
    numbersMeet(to)
  );
}

function readCut(
  request: Request,
  hole: Hole,
  slot: Slot,
  cuts: Cut[],
  index: number,
  setting: Setting,
): Reading {
  const { value, quoted } = valueIn(request, cuts[index] as Cut, hole);
  if (slot.type === 'text' && !quoted && !slot.seen?.includes(value) && unclearEdge(request, cuts, index))
    return {
      reason: { code: 'ambiguous_split', detail: `It is not clear where "${value}" begins and ends.` },
    };
  return readSlot(slot, value, {
    ...setting,
    cased: request.cased,
    quoted,
    opens: cuts[index]?.from === 0 && !quoted,
  });
}

export interface Fitting {
  /** The slots' values for each way of cutting the request that keeps within their limits. */
  fits: SlotValues[];
  /** Where the template's own words are all in place: why the values would not do. */
  refusal: Reason | null;
}

export function fitTemplate(
  request: Request,
  template: Template,
  slots: Record<string, Slot>,
  setting: Setting,
): Fitting {
  const ways = everyCut(request, template, slots);
  if (!ways)
    return {
      fits: [],
      refusal: { code: 'ambiguous_split', detail: 'The request can be cut in too many ways.' },
    };
  const fits: SlotValues[] = [];
  let nearest: Reason[] = [];
  for (const cuts of ways) {
    const values = new Map<string, string>();
    const refusals = template.holes.flatMap((hole, i): Reason[] => {
      const name = hole.slot;
      const reading = readCut(request, hole, slots[name] as Slot, cuts, i, setting);
      if ('reason' in reading) return [{ ...reading.reason, detail: `${name}: ${reading.reason.detail}` }];
      if ((values.get(name) ?? reading.value) !== reading.value)
        return [{ code: 'ambiguous_split', detail: `${name}: the request gives two different values.` }];
      values.set(name, reading.value);
      return [];
    });
    if (refusals.length === 0) fits.push(Object.fromEntries(values));
    else if (nearest.length === 0 || refusals.length < nearest.length) nearest = refusals;
  }
  return { fits, refusal: nearest[0] ?? null };
}
