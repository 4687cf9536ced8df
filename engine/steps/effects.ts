import { kindOf, type ToolKind } from '../../shared/hermes/tools.ts';
import type { Effect, ReflexStep, ToolCall } from '../../shared/reflex/steps.ts';
import { brief, commandLineOf } from './invocations.ts';
import { kindsOfVerbs } from './program-effects.ts';

const EFFECTS: Partial<Record<ToolKind, Effect['kind'][]>> = {
  read: ['reads'],
  find: ['reads'],
  view_skill: ['reads'],
  list_skills: ['reads'],
  recall: ['reads'],
  write: ['writes'],
  edit: ['writes'],
  manage_skill: ['writes'],
  remember: ['writes'],
  plan: ['writes'],
  schedule: ['writes'],
  web: ['network'],
  browse: ['network'],
  operate: ['network', 'unknown'],
  send: ['network', 'sends'],
};

export const changesSomething = (kind: Effect['kind']): boolean => kind !== 'reads' && kind !== 'network';

/** What a step does to the world, as far as its text shows. */
export function effectsOf(call: ToolCall): Effect[] {
  const line = commandLineOf(call);
  if (line) return [...line.effects];
  const { tool, args } = call;
  const target = [args.path, args.url, args.query, args.name, args.target].find(
    (each) => typeof each === 'string',
  );
  const verbs = kindsOfVerbs([
    tool.replace(/[A-Z]/g, '_$&'),
    typeof args.action === 'string' ? args.action : '',
  ]);
  const kinds = EFFECTS[kindOf(call)] ?? ['unknown'];
  return [...new Set([...kinds, ...verbs])].map((kind) => ({ kind, detail: brief([target ?? tool]) }));
}

/** True only when the step is known to change nothing. */
export function isReadOnly(step: ToolCall): boolean {
  return !effectsOf(step).some(({ kind }) => changesSomething(kind));
}

/** True only when the step is known to change something. */
export function plainlyChanges(step: ToolCall): boolean {
  return effectsOf(step).some(({ kind }) => kind !== 'unknown' && changesSomething(kind));
}

/** Whether the step plainly sends, pays or destroys, so that Hermes should ask first. */
export function deservesConfirmation(step: ToolCall): boolean {
  return effectsOf(step).some(({ kind }) => kind === 'sends' || kind === 'destroys');
}

export function asksFirst(step: ReflexStep): boolean {
  return step.confirm ?? deservesConfirmation(step);
}
