import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { splitCall } from '../compiling/call-parts.ts';
import { isSameStep } from './same-step.ts';

/** Leave to run unasked was given for one step. Being asked first holds for its program, however it is now worded. */
function confirmOf(step: ReflexStep, before: ReflexStep[]): boolean | undefined {
  const same = before.find((known) => isSameStep(known, step));
  const asks = (known: ReflexStep): boolean =>
    !!known.confirm && splitCall(known).head === splitCall(step).head;
  return (same ?? before.find(asks))?.confirm ?? step.confirm;
}

/** A file learned afresh, with what the operator decided about the one that it replaces: its name, its folder, and which steps ask first. */
export function inPlaceOf(approved: ReflexFile, learned: ReflexFile): ReflexFile {
  const { name, description, when } = approved;
  return {
    ...learned,
    name,
    description,
    when: { ...learned.when, scope: { ...learned.when.scope, ...when.scope } },
    steps: learned.steps.map((step) => ({
      ...step,
      confirm: confirmOf(step, approved.steps),
    })),
  };
}
