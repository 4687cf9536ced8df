import type { Slot, SlotValues } from '../../../shared/reflex/slots.ts';
import { SKILL_DIR } from '../../../shared/reflex/template.ts';
import { effectsOf } from '../effects/effects.ts';
import { type Explained, type Hole, valueAt } from './arguments.ts';
import { freshName, groupBy } from './counting.ts';
import { saidIn } from './mentions.ts';
import { MONEY, slotName } from './names.ts';
import { learnSlot } from './slot-limits.ts';

export interface LearnedSlots {
  slots: Record<string, Slot>;
  slotOf: Map<Hole, string>;
  /** For each example. */
  values: SlotValues[];
}

/** Holes that held the same words of the request in every run are one slot. */
export function learnSlots({ examples, holes }: Explained): LearnedSlots {
  const learned: LearnedSlots = { slots: {}, slotOf: new Map(), values: examples.map(() => ({})) };
  const said = holes.filter(({ source }) => source.from === 'request');
  for (const same of groupBy(said, (hole) =>
    examples.map((example) => valueAt(example, hole)).join('\0'),
  ).values()) {
    const first = same[0] as Hole;
    const uses = examples.map((example) => {
      const [{ episode }, value] = [example.trace, valueAt(example, first)];
      const { start = 0, end = 0, format } = saidIn(episode, value)[0] ?? {};
      const [before, after] = [episode.request.slice(0, start), episode.request.slice(end)];
      const money = MONEY.test(`${before.slice(-5)} ${after.slice(0, 9)}`);
      return { typed: episode.request.slice(start, end), value, format, money, before, after };
    });
    const moves = same.flatMap(({ step }) => examples[0]?.core[step] ?? []);
    const slot = learnSlot(
      uses,
      moves.some(({ call }) => effectsOf(call).some(({ kind }) => kind === 'destroys')),
    );
    const part = moves[0]?.parts[first.part];
    const label = part && (part.span || part.text === uses[0]?.value) ? part.label : '';
    const name = freshName(
      slotName(slot, label, uses),
      (each) => each in learned.slots || each === SKILL_DIR,
    );
    learned.slots[name] = slot;
    for (const hole of same) learned.slotOf.set(hole, name);
    for (const [i, { value }] of uses.entries()) Object.assign(learned.values[i] ?? {}, { [name]: value });
  }
  return learned;
}

/**
 * Where wording never settles, a phrasing says little about where several words of text end, or what they stand for
 * (a city or a country). Such a slot takes only the values seen, unless the requests put it in quotes.
 */
export function closeLooseText(slots: Record<string, Slot>, templates: string[]): Record<string, Slot> {
  const close = (name: string, slot: Slot): Slot => {
    const quoted = templates.every((template) => new RegExp(`["'“‘«「]\\{\\{${name}\\}\\}`).test(template));
    return slot.type === 'text' && slot.max_words !== 1 && slot.seen && !quoted
      ? { type: 'choice', of: slot.seen }
      : slot;
  };
  return Object.fromEntries(Object.entries(slots).map(([name, slot]) => [name, close(name, slot)]));
}
