import type { Reason } from '../../../shared/reason.ts';
import type { NewValue, Slot, SlotValues } from '../../../shared/reflex/slots.ts';
import { type Cut, valueIn } from './cut.ts';
import { qualifiersIn } from './lexicon.ts';
import { type ValueStatus, valueStatusOf, type WithSlots } from './new-values.ts';
import { questionMarksIn } from './questions.ts';
import type { Setting } from './reading.ts';
import { isSilent, type ParsedRequest } from './request.ts';
import type { TemplateHole, Template } from './template.ts';
import { areApart } from './tokens.ts';
import { readSlot } from './values.ts';

/** The most tokens in one value, and the most cuts tried for one template: together they bound a match. */
const VALUE_TOKENS = 96;
const CUTS = 2000;

/** Where the literal ends if it starts at token `from`, or -1. */
function afterLiteral({ key, offsets }: ParsedRequest, literal: string, from: number): number {
  const start = offsets[from] ?? 0;
  if (!key.startsWith(literal, start)) return -1;
  let to = from;
  while ((offsets[to] ?? Infinity) < start + literal.length) to++;
  return offsets[to] === start + literal.length ? to : -1;
}

function trimmed(request: ParsedRequest, hole: TemplateHole, cut: Cut): Cut {
  let { from, to } = cut;
  const isArticle = (index: number) => request.tokens[index]?.key === 'the';
  while (from < to && isSilent(request, from) && (hole.article || !isArticle(from))) from++;
  while (from < to && isSilent(request, to - 1)) to--;
  return { from, to };
}

function cutsCleanly(request: ParsedRequest, hole: TemplateHole, slot: Slot, { from, to }: Cut): boolean {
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

function everyCut(request: ParsedRequest, template: Template, slots: Record<string, Slot>): Cut[][] | null {
  const found: Cut[][] = [];
  let budget = CUTS;
  // Only the comma in "{{city}}, {{country}}" says that "Baker City" is not both.
  const runTogether = (hole: TemplateHole, cuts: Cut[], { from }: Cut) =>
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
function unclearEdge(request: ParsedRequest, cuts: Cut[], index: number): boolean {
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

/** What is known of every value in a request. */
export interface FitContext extends Pick<Setting, 'now' | 'timeZone' | 'ownWords'> {
  learned?: ((slot: string, value: string) => string | undefined) | undefined;
}

type Read = { reason: Reason } | (Exclude<ValueStatus, { reason: Reason }> & { value: string });

function readCut(
  request: ParsedRequest,
  hole: TemplateHole,
  file: WithSlots,
  cuts: Cut[],
  index: number,
  context: FitContext,
): Read {
  const slot = file.slots[hole.slot] as Slot;
  const { value: typed, quoted } = valueIn(request, cuts[index] as Cut, hole);
  const setting: Setting = {
    ...context,
    learned: (value) => context.learned?.(hole.slot, value),
    cased: request.cased,
    quoted,
    opens: cuts[index]?.from === 0 && !quoted,
    isLoose: slot.type === 'text' && !quoted && unclearEdge(request, cuts, index),
  };
  const reading = readSlot(slot, typed, setting);
  if ('reason' in reading) return reading;
  const status = valueStatusOf(file, hole.slot, reading.value, setting);
  if ('reason' in status) return status;
  if (setting.isLoose && !status.closed && slot.type === 'text' && !slot.seen?.includes(typed))
    return {
      reason: { code: 'ambiguous_split', detail: `It is not clear where "${typed}" begins and ends.` },
    };
  return { ...status, ...reading };
}

/** "Hooli paid?" asks what "Hooli paid" tells, and only the mark shows which. A question word shows it without one. */
function moodFault(request: ParsedRequest, template: Template, values: string[]): Reason | undefined {
  const asks = request.questionMarks > values.reduce((sum, value) => sum + questionMarksIn(value), 0);
  if (asks === template.isQuestion) return undefined;
  if (asks)
    return {
      code: 'question',
      detail: `This is a question, and "${template.source}" was not learned as one.`,
    };
  const words = template.source.replace(/\{\{.*?\}\}/g, ' ');
  const restsOnMark =
    template.literals[0] === '' && !qualifiersIn(words).some(({ turn }) => turn === 'question');
  return restsOnMark
    ? { code: 'no_question', detail: `"${template.source}" was learned as a question, and this is none.` }
    : undefined;
}

/** One way of cutting a request that keeps within the slots' limits. */
export interface TemplateFit {
  slots: SlotValues;
  /** The slots that run only on a value that they know. */
  closed: string[];
  /** Those of their values that they do not know. */
  unknown: NewValue[];
}

export interface Fitting {
  ways: TemplateFit[];
  /** Where the template's own words are all in place: why the values would not do. */
  refusal: Reason | null;
}

export function fitTemplate(
  request: ParsedRequest,
  template: Template,
  file: WithSlots,
  context: FitContext,
): Fitting {
  const cuttings = everyCut(request, template, file.slots);
  if (!cuttings)
    return {
      ways: [],
      refusal: { code: 'ambiguous_split', detail: 'The request can be cut in too many ways.' },
    };
  const ways: TemplateFit[] = [];
  let nearest: Reason[] = [];
  for (const cuts of cuttings) {
    const values = new Map<string, string>();
    const [closed, unknown]: [string[], NewValue[]] = [[], []];
    const refusals = template.holes.flatMap((hole, i): Reason[] => {
      const name = hole.slot;
      const read = readCut(request, hole, file, cuts, i, context);
      if ('reason' in read) return [{ ...read.reason, detail: `${name}: ${read.reason.detail}` }];
      if ((values.get(name) ?? read.value) !== read.value)
        return [{ code: 'ambiguous_split', detail: `${name}: the request gives two different values.` }];
      if (read.closed) closed.push(name);
      if (read.unknown) unknown.push(read.unknown);
      values.set(name, read.value);
      return [];
    });
    const mood = refusals.length === 0 ? moodFault(request, template, [...values.values()]) : undefined;
    if (mood) refusals.push(mood);
    if (refusals.length === 0) ways.push({ slots: Object.fromEntries(values), closed, unknown });
    else if (nearest.length === 0 || refusals.length < nearest.length) nearest = refusals;
  }
  return { ways, refusal: nearest[0] ?? null };
}
