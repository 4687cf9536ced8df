import type { Effect, ReflexStep, ToolCall } from '../../shared/reflex/steps.ts';
import { brief, commandLineOf } from './invocations.ts';
import { kindsOfVerbs } from './program-effects.ts';

const TOOLS: [RegExp, Effect['kind'][]][] = [
  [/^(read_file|search_files|skill_view|skills_list|session_search)$/, ['reads']],
  [/^(write_file|patch|skill_manage|memory|todo|cronjob)$/, ['writes']],
  [/^(web_search|web_extract|x_search|browser_(navigate|snapshot|scroll|back))$/, ['network']],
  [/^send_message$/, ['network', 'sends']],
  [/^browser_/, ['network', 'unknown']],
];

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
  const kinds = TOOLS.find(([pattern]) => pattern.test(tool))?.[1] ?? ['unknown'];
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
