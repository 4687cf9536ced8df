import type { Reason } from '../../../shared/reason.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import {
  type NewValue,
  type NewValues,
  type Slot,
  type SlotOf,
  type SlotValues,
  writtenRule,
} from '../../../shared/reflex/slots.ts';
import type { Effect, ReflexStep } from '../../../shared/reflex/steps.ts';
import { placeholdersIn } from '../../../shared/reflex/template.ts';
import { changesSomething, effectsOf } from '../../steps/effects.ts';
import { kindsOfVerbs } from '../../steps/program-effects.ts';
import { overwrittenBy, recipientsOf, removedBy } from '../../steps/targets.ts';
import { impossibleDateIn } from './dates.ts';
import { lookupFor } from './lookups.ts';
import { isAmongPaths, isImpossible, isLongNumber, isOfOpenKind } from './open-kinds.ts';
import { outside, type Setting } from './reading.ts';
import { doubtAbout, isSeenText } from './text-value.ts';
import { foldText } from './tokens.ts';

export type WithSlots = Pick<ReflexFile, 'slots'> &
  Partial<Pick<ReflexFile, 'format' | 'steps' | 'branches'>> & {
    when?: Pick<ReflexFile['when'], 'requests'>;
  };

const sendsOrDestroys = (kind: Effect['kind']): boolean => kind === 'sends' || kind === 'destroys';

/** What the steps do that take the slot's value, or the output of one that does. */
function effectsReachedBy(name: string, steps: ReflexStep[]): Effect['kind'][] {
  const carriers = new Set([name]);
  return steps.flatMap((step) => {
    const used = placeholdersIn(JSON.stringify(step.args));
    if (!used.some((each) => carriers.has(each.split('.')[0] ?? ''))) return [];
    carriers.add(step.id);
    return effectsOf(step).map(({ kind }) => kind);
  });
}

/** What a script does cannot be read, but "delete {{path}}" says it. */
function isDestroyed({ steps = [], when }: WithSlots, name: string): boolean {
  const reached = effectsReachedBy(name, steps);
  const said = kindsOfVerbs(
    (when?.requests ?? []).map(
      (request) => /^(?:please )?(\w+) (?:the )?(?:file |folder )?\{\{/i.exec(request)?.[1] ?? '',
    ),
  );
  return (
    reached.includes('destroys') ||
    (reached.includes('unknown') && said.includes('destroys')) ||
    steps.flatMap(overwrittenBy).includes(`{{${name}}}`)
  );
}

/** A number or a version that picks which path goes, as in `rm -r snapshots/{{n}}`, makes a new path. */
const picksDestroyedPath = ({ steps = [] }: WithSlots, name: string): boolean =>
  steps.flatMap(removedBy).some((path) => placeholdersIn(path).includes(name));

const isRecipient = ({ steps = [] }: WithSlots, name: string): boolean =>
  steps.flatMap(recipientsOf).some((word) => placeholdersIn(word).includes(name));

/**
 * What a slot does with a value that it has not seen; null where any within its limits will do. Unless the file says
 * otherwise it learns what cannot be checked: text, a recipient, and what is to be destroyed. Only `values` show whether
 * a number is a recipient.
 */
export function ruleOf(file: WithSlots, name: string, values: string[] = []): NewValues | null {
  const slot = file.slots[name];
  if (!slot || slot.type === 'date' || slot.type === 'choice') return null;
  const written = writtenRule(slot, file.format);
  if (written) return written;
  const reaches = (test: (kind: Effect['kind']) => boolean) =>
    effectsReachedBy(name, file.steps ?? []).some(test);
  const learns = {
    text: () => true,
    email: () => true,
    path: () => isDestroyed(file, name),
    url: () => reaches(sendsOrDestroys),
    number: () =>
      isRecipient(file, name) ||
      picksDestroyedPath(file, name) ||
      (values.some(isLongNumber) && reaches(changesSomething)),
  }[slot.type]();
  return learns ? 'learn' : null;
}

/** The slots, each saying what it does with a new value, whether or not the file does. */
export function slotsWithRules(file: WithSlots): Record<string, Slot> {
  return Object.fromEntries(
    Object.entries(file.slots).map(([name, slot]) => {
      const new_values = ruleOf(file, name);
      return [name, new_values ? { ...slot, new_values } : slot];
    }),
  );
}

/** Equal for two spellings of one value. Letter case tells one path or web address from another. */
export const valueKey = ({ type }: Slot, value: string): string =>
  type === 'path' || type === 'url' ? value : foldText(value);

function isSeen(slot: Slot, value: string): boolean {
  if (slot.type === 'text') return isSeenText(slot, value);
  return 'seen' in slot && (slot.seen ?? []).some((each) => valueKey(slot, each) === valueKey(slot, value));
}

function isOpenText(file: WithSlots, name: string, slot: SlotOf<'text'>, value: string): boolean {
  if (isOfOpenKind(slot, value)) return !isRecipient(file, name) && !picksDestroyedPath(file, name);
  return (
    isAmongPaths(slot, value) &&
    !isDestroyed(file, name) &&
    !effectsReachedBy(name, file.steps ?? []).includes('sends')
  );
}

/**
 * How a value that is within its slot's limits stands. `closed`: it may run only because it is known, and is new if
 * it is not. Otherwise it may run as it is, or there is a reason why not.
 */
export type ValueStatus = { closed: boolean; unknown?: NewValue } | { reason: Reason };

export function valueStatusOf(file: WithSlots, name: string, value: string, setting: Setting): ValueStatus {
  const slot = file.slots[name] as Slot;
  const rule = ruleOf(file, name, [value]);
  const isText = slot.type === 'text';
  const isExempt = setting.byName || (isText && (setting.quoted || isOpenText(file, name, slot, value)));
  const closed = rule === 'learn' && !isExempt;
  if (isSeen(slot, value) || (rule === 'learn' && setting.learned?.(value) !== undefined)) return { closed };

  const impossible = impossibleDateIn(value);
  if (impossible) return { reason: outside(impossible, 'is no real date') };
  if (isText && isImpossible(slot, value))
    return { reason: outside(value, 'is no real date, time or address') };
  if (rule === 'decline')
    return { reason: outside(value, 'is new, and this slot takes only the values seen') };
  const doubt = isText ? doubtAbout(slot, value, setting) : undefined;
  if (!closed) return doubt ? { reason: doubt } : { closed };
  const lookup = doubt || setting.isLoose ? undefined : lookupFor(file, name);
  return { closed, unknown: { slot: name, value, ...(lookup ? { lookup } : {}) } };
}

/** The new values, as `name "value"`, that Hermes must show before anything runs. */
export function valuesToConfirm(slots: Record<string, Slot>, values: SlotValues): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const slot = slots[name];
    const asks = slot && 'new_values' in slot && slot.new_values === 'ask' && !isSeen(slot, value);
    return asks ? [`${name} "${value}"`] : [];
  });
}
