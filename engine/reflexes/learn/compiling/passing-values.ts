import type { Episode } from '../../../../shared/episode.ts';
import type { Slot } from '../../../../shared/reflex/slots.ts';
import { effectsOf } from '../../../steps/effects.ts';
import { foldText } from '../../match/tokens.ts';
import { type Explained, type ArgumentHole, argumentAt } from './arguments.ts';
import { calendarValuesIn } from './calendar-values.ts';
import { type Constant, constantsOf, isSpelledOut } from './constants.ts';
import type { LearnedSlots } from './slots.ts';

/** A value that stayed the same only as long as its source did. No check would notice when it no longer holds. */
export interface PassingValue {
  step: number;
  value: string;
  follows: 'the calendar' | 'the conversation' | 'a value in the request';
}

/** "OPS-41", "#512", a commit or a UUID. */
const IDENTIFIER = /(?<![\w-])(?:[A-Z]{2,}-\d+|#?\d{3,}|(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,})(?![\w-])/g;

/** In `tail -n 3`, `sleep 1` and `2>&1` the desk knows what the number is for. In `./report -n 3` it does not. */
function isCount({ move: { call }, part }: Constant): boolean {
  if (!/^[-+]?\d{1,3}(,\d{1,3}p)?$/.test(part.text)) return false;
  if (!part.span) return !effectsOf(call).some(({ kind }) => kind === 'unknown');
  const before = String(call.args.command).slice(0, part.span[0]);
  if (/([<>]&|\b(sleep|timeout|exit) +)$/.test(before)) return true;
  const command = `${before.split(/[|;&(\n]/).at(-1)}${part.text}`;
  const isKnown = !effectsOf({ tool: call.tool, args: { command } }).some(({ kind }) => kind === 'unknown');
  return isKnown && / [-+][\w-]* *[-+]?[\d,p]*$/.test(command);
}

function calendarTextsIn(text: string, episodes: Episode[], timeZone?: string): string[] {
  const times = episodes.map(({ at }) => new Date(at));
  return calendarValuesIn(text, times, timeZone).map(({ start, end }) => text.slice(start, end));
}

/** In the middle of one conversation, "the ticket" is whichever was being talked about. */
function fromConversation({ text }: Constant, episodes: Episode[]): string[] {
  const oneTalk = episodes.every(
    ({ session_id, position }) => position > 0 && session_id === episodes[0]?.session_id,
  );
  return oneTalk && episodes.length > 1 ? (text.match(IDENTIFIER) ?? []) : [];
}

const atomsOf = (text: string): string[] =>
  foldText(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'))
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .match(/\p{L}+|\d+/gu) ?? [];

/** Cents for euros, minutes for hours, and the like. */
const UNIT_FACTORS = [7, 24, 60, 100, 1000, 1024, 3600];

/** What a step may make of a value: its words (a domain, a prefix, a slug), its numbers in a row, or another unit. */
function piecesOf(value: string, slot: Slot): string[] {
  if (slot.type === 'number') return UNIT_FACTORS.map((factor) => String(Math.round(Number(value) * factor)));
  const atoms = atomsOf(value);
  const pairs = atoms.slice(1).map((atom, i) => `${atoms[i]} ${atom}`);
  return [...atoms.filter((atom) => atom.length > 1), ...pairs, atoms.join('')];
}

/** What the slot's own limits ask of every new value too. */
function heldBy(slot: Slot, values: string[]): string[] {
  if (slot.type === 'path')
    return [slot.under ?? '', slot.extensions?.length === 1 ? slot.extensions.join() : ''];
  if (slot.type === 'url') return ['http', 'https', ...(slot.hosts ?? [])];
  return slot.type === 'choice' && slot.of.every((each) => values.includes(each)) ? slot.of : [];
}

/** The words and numbers of a text that were part of a slot's value in every run. */
export function piecesOfSlotsIn(text: string, { slots, values }: LearnedSlots): string[] {
  const own = ` ${atomsOf(text).join(' ')} `;
  return Object.entries(slots).flatMap(([name, slot]) => {
    const seen = values.map((each) => each[name] ?? '');
    const held = new Set(heldBy(slot, seen).flatMap(atomsOf));
    const [first = [], ...rest] = seen.map((value) => piecesOf(value, slot));
    return first.filter(
      (piece) =>
        own.includes(` ${piece} `) &&
        !piece.split(' ').every((atom) => held.has(atom)) &&
        rest.every((pieces) => pieces.includes(piece)),
    );
  });
}

/**
 * The first constant that may follow from something else: 11 for "last month", Monday's date for "this week", the
 * domain that all the addresses asked for happened to share. What every request spells out is meant to stay.
 */
export function firstPassingValue(
  explained: Explained,
  learned: LearnedSlots,
  timeZone?: string,
): PassingValue | undefined {
  const { examples } = explained;
  const episodes = examples.map(({ trace }) => trace.episode);
  const isAsked = (value: string): boolean =>
    episodes.every((episode, i) => isSpelledOut(episode, value, Object.values(learned.values[i] ?? {})));
  const found = (
    constants: Constant[],
    follows: PassingValue['follows'],
    find: (each: Constant) => string[],
  ): PassingValue[] =>
    constants.flatMap((constant) => find(constant).map((value) => ({ step: constant.step, value, follows })));

  const isFilled = ({ source }: ArgumentHole): boolean => source.from !== 'constant';
  const constants = constantsOf(explained, isFilled);
  // A month that never changed may be the clock's, or that of the day asked for.
  const isSure = (hole: ArgumentHole): boolean =>
    hole.source.from === 'clock'
      ? new Set(examples.map((each) => argumentAt(each, hole))).size > 1
      : isFilled(hole);
  return [
    ...found(constantsOf(explained, isSure), 'a value in the request', (each) =>
      piecesOfSlotsIn(each.text, learned),
    ),
    ...found(constants, 'the calendar', (each) =>
      isCount(each) ? [] : calendarTextsIn(each.text, episodes, timeZone),
    ),
    ...(examples.at(-1)?.core ?? []).flatMap(({ head }, step) =>
      calendarTextsIn(head, episodes, timeZone).map(
        (value): PassingValue => ({ step, value, follows: 'the calendar' }),
      ),
    ),
    ...found(constants, 'the conversation', (each) => fromConversation(each, episodes)),
  ]
    .sort((a, b) => a.step - b.step)
    .find(({ value }) => !isAsked(value));
}
