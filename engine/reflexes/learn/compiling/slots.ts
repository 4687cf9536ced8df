import { groupBy } from '../../../../shared/group-by.ts';
import type { Slot, SlotValues } from '../../../../shared/reflex/slots.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { effectsOf } from '../../../steps/effects.ts';
import { type Explained, type ArgumentHole, argumentAt } from './arguments.ts';
import { freshName } from './counting.ts';
import { saidIn } from './mentions.ts';
import type { Example, MaskedStep } from './example.ts';
import { ruleOf } from '../../match/new-values.ts';
import { foldText } from '../../match/tokens.ts';
import { labelOf, MONEY, slotName } from './names.ts';
import { learnSlot } from './slot-limits.ts';

export interface LearnedSlots {
  slots: Record<string, Slot>;
  slotOf: Map<ArgumentHole, string>;
  /** For each example. */
  values: SlotValues[];
}

function addSlot(
  learned: LearnedSlots,
  examples: Example[],
  values: string[],
  label: string,
  destroys = false,
): string {
  const uses = examples.map(({ trace: { episode } }, i) => {
    const value = values[i] ?? '';
    const { start = 0, end = 0, format } = saidIn(episode, value)[0] ?? {};
    const [before, after] = [episode.request.slice(0, start), episode.request.slice(end)];
    const money = MONEY.test(`${before.slice(-5)} ${after.slice(0, 9)} ${label}`);
    return { typed: episode.request.slice(start, end), value, format, money, before, after };
  });
  const slot = learnSlot(uses, destroys);
  const name = freshName(
    slotName(slot, label, uses),
    (each) => Object.hasOwn(learned.slots, each) || each === SKILL_DIR,
  );
  learned.slots[name] = slot;
  for (const [i, value] of values.entries()) Object.assign(learned.values[i] ?? {}, { [name]: value });
  return name;
}

/** What the request says for the model's part of the work ("a note to Acme") must be a slot too, though no step takes it. */
function addSlotForModel(learned: LearnedSlots, examples: Example[]): void {
  const values = examples.map(({ trace, later }, i) => {
    const taken = Object.values(learned.values[i] ?? {}).map(foldText);
    const isNew = (value: string) =>
      taken.every((other) => !other.includes(foldText(value)) && !foldText(value).includes(other));
    const said = later.filter(
      (value) => /[\p{Lu}\d]/u.test(value) && isNew(value) && saidIn(trace.episode, value).length === 1,
    );
    return said.sort((a, b) => b.length - a.length)[0] ?? '';
  });
  if (!values.includes('') && new Set(values).size > 1) addSlot(learned, examples, values, '');
}

/** Holes that held the same words of the request in every run are one slot. */
export function learnSlots({ examples, holes }: Explained, handsOver: boolean, manual: string): LearnedSlots {
  const learned: LearnedSlots = { slots: {}, slotOf: new Map(), values: examples.map(() => ({})) };
  const said = holes.filter(({ source }) => source.from === 'request');
  const core = examples[0]?.core ?? [];
  for (const same of groupBy(said, (hole) =>
    examples.map((example) => argumentAt(example, hole)).join('\0'),
  ).values()) {
    const values = examples.map((example) => argumentAt(example, same[0] as ArgumentHole));
    const labels = same.map(({ step, part }) =>
      labelOf(core[step] as MaskedStep, part, values[0] ?? '', manual),
    );
    const destroys = same.some(
      ({ step }) => core[step] && effectsOf(core[step].call).some(({ kind }) => kind === 'destroys'),
    );
    const name = addSlot(learned, examples, values, labels.find(Boolean) ?? '', destroys);
    for (const hole of same) learned.slotOf.set(hole, name);
  }
  if (handsOver) addSlotForModel(learned, examples);
  return learned;
}

/** Each slot that cannot check a new value says that it learns them, and lists those of its runs. */
export function withSeenValues(
  { slots, values }: LearnedSlots,
  steps: ReflexStep[],
  requests: string[],
): Record<string, Slot> {
  return Object.fromEntries(
    Object.entries(slots).map(([name, slot]) => {
      const seen = [...new Set(values.flatMap((each) => each[name] ?? []))].sort();
      const new_values = ruleOf({ slots, steps, when: { requests } }, name, seen);
      return [name, new_values ? { ...slot, new_values, seen } : slot];
    }),
  );
}
