import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { isSameStep } from './same-step.ts';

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
      confirm: approved.steps.find((known) => isSameStep(known, step))?.confirm ?? step.confirm,
    })),
  };
}
