import { commandOf, isShellCall } from '../../../../shared/hermes/tools.ts';
import { type Branch, branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { placeholdersIn, SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { templateProblems } from '../../match/template.ts';
import { commandTemplate, holeFault, isNumeric } from '../shell/command-template.ts';
import { formatClock, unknownClockFields } from '../clock.ts';
import { argumentKind } from '../render.ts';
import type { OutputSource } from '../result.ts';
import { branchFaults, checkFaults, namesGiven } from './check-faults.ts';
import { type Fault, nameFaults, type Path, patternFaults, unknownFaults } from './fault.ts';
import { FILE_LIMITS } from './limits.ts';

function alwaysNumeric({ slots, clock }: ReflexFile, name: string): boolean {
  const [slot, time] = [slots[name], clock[name]];
  const format = slot?.type === 'date' ? (slot.format ?? '%F') : time?.format;
  if (format) return isNumeric(formatClock({ days: 0, format }, new Date(0)));
  return slot?.type === 'number' || (slot?.type === 'choice' && slot.of.every(isNumeric));
}

function* codeFaults(file: ReflexFile, path: Path, name: string): Generator<Fault> {
  if (name === SKILL_DIR || alwaysNumeric(file, name)) return;
  const message = `{{${name}}} stands where it would be read as code or as an option, and only a number or a date may. Pass it to a script as an argument of its own.`;
  yield { path, message };
}

function* commandFaults(file: ReflexFile, path: Path, command: string): Generator<Fault> {
  if (command.length > FILE_LIMITS.command || placeholdersIn(command).length > FILE_LIMITS.placeholders) {
    const message = `A command may have ${FILE_LIMITS.command} characters and ${FILE_LIMITS.placeholders} placeholders. Move it into the skill's scripts/.`;
    return yield { path, message };
  }
  const { parts, error } = commandTemplate(command);
  if (error) return yield { path, message: `The command is not valid bash: ${error}.` };
  for (const part of parts) {
    if (typeof part === 'string') continue;
    const fault = holeFault(part.name, part.hole);
    if (fault) yield { path, message: `{{${part.name}}} ${fault}.` };
    else if (part.hole.role === 'code') yield* codeFaults(file, path, part.name);
  }
}

/** Every string among a step's arguments, with its path. */
function* stringsIn(value: unknown, path: Path = []): Generator<[Path, string]> {
  if (typeof value === 'string') yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, each] of Object.entries(value))
    yield* stringsIn(each, [...path, Array.isArray(value) ? Number(key) : key]);
}

function* stepFaults(file: ReflexFile, step: ReflexStep, at: Path, known: string[]): Generator<Fault> {
  if (isShellCall(step) && !commandOf(step)?.trim()) {
    yield { path: [...at, 'args'], message: 'A terminal step needs a command, as text.' };
  }
  for (const [path, text] of stringsIn(step.args, [...at, 'args'])) {
    yield* unknownFaults(path, text, known);
    const kind = argumentKind(step.tool, String(path.findLast((key) => typeof key === 'string')));
    if (kind === 'shell') yield* commandFaults(file, path, text);
    if (kind === 'code') for (const name of placeholdersIn(text)) yield* codeFaults(file, path, name);
  }
  yield* checkFaults([...at, 'expect'], step.expect ?? {}, known);
  for (const [name, capture] of Object.entries(step.capture ?? {})) {
    yield* nameFaults([...at, 'capture', name], name, ['output']);
    if ('pattern' in capture) yield* patternFaults([...at, 'capture', name, 'pattern'], capture.pattern);
  }
}

function* slotFaults({ slots }: ReflexFile): Generator<Fault> {
  for (const [name, slot] of Object.entries(slots)) {
    if (slot.type === 'text' && slot.pattern) yield* patternFaults(['slots', name, 'pattern'], slot.pattern);
    if (slot.type === 'date' && slot.format) yield* formatFaults(['slots', name, 'format'], slot.format);
    if (slot.type === 'number' && (slot.min ?? 0) > (slot.max ?? Number.POSITIVE_INFINITY)) {
      yield { path: ['slots', name], message: 'No number fits: min is above max.' };
    }
  }
}

function* formatFaults(path: Path, format: string): Generator<Fault> {
  for (const field of unknownClockFields(format)) yield { path, message: `Dates have no field ${field}.` };
}

function* requestFaults({ when, slots }: ReflexFile): Generator<Fault> {
  const names = Object.keys(slots);
  // A cron job's prompt is compared as it is, braces and all.
  if (when.scope.cron_job === undefined) {
    for (const [index, request] of when.requests.entries()) {
      for (const message of templateProblems(request, names))
        yield { path: ['when', 'requests', index], message };
    }
  } else if (names.length > 0)
    yield { path: ['slots'], message: "A cron job's prompt is fixed, so its reflex has no slots." };
}

function* wayFaults(file: ReflexFile, branch: Branch, at: Path, given: string[]): Generator<Fault> {
  const ids = file.steps.map((step) => step.id);
  yield* branchFaults(at, branch, ids);
  const known = [...given];
  function* check(source: OutputSource): Generator<Fault> {
    const checks = Object.hasOwn(branch.when, source.id) ? branch.when[source.id] : undefined;
    if (checks) yield* checkFaults([...at, 'when', source.id], checks, known);
    known.push(...namesGiven(source, checks));
  }
  for (const id of Object.keys(branch.when).filter((name) => !ids.includes(name))) yield* check({ id });
  for (const [index, step] of file.steps.entries()) {
    if (branch.run && !branch.run.includes(step.id)) continue;
    yield* stepFaults(file, step, ['steps', index], known);
    yield* check(step);
  }
  yield* unknownFaults([...at, 'answer'], branch.answer, known);
  yield* unknownFaults([...at, 'or'], branch.or ?? '', known);
}

/** What is wrong with a file whose shape is right: names, references, patterns and unsafe places for values. */
export function* faultsIn(file: ReflexFile): Generator<Fault> {
  if (file.steps.length > FILE_LIMITS.steps || file.when.requests.length > FILE_LIMITS.requests) {
    return yield {
      path: [],
      message: `A reflex may have ${FILE_LIMITS.steps} steps and ${FILE_LIMITS.requests} requests.`,
    };
  }
  const ran = (id: string): boolean => branchesOf(file).some((branch) => branch.run?.includes(id) ?? true);
  for (const [index, { id }] of file.steps.entries()) {
    if (!ran(id)) yield { path: ['steps', index, 'id'], message: `No branch runs the step "${id}".` };
  }
  const { cwd } = file.when.scope;
  if (cwd !== undefined && !/^(~$|~[\\/]|[\\/]|[A-Za-z]:[\\/])/.test(cwd)) {
    yield { path: ['when', 'scope', 'cwd'], message: 'Give the folder in full, from / or ~/.' };
  }
  const known = [SKILL_DIR];
  for (const section of ['slots', 'clock'] as const) {
    for (const name of Object.keys(file[section])) {
      yield* nameFaults([section, name], name, known);
      known.push(name);
    }
  }
  for (const [name, { format }] of Object.entries(file.clock)) {
    yield* formatFaults(['clock', name, 'format'], format);
  }
  yield* slotFaults(file);
  yield* requestFaults(file);
  for (const [index, step] of file.steps.entries()) {
    yield* nameFaults(
      ['steps', index, 'id'],
      step.id,
      file.steps.slice(0, index).map((each) => each.id),
    );
  }
  if (file.branches && file.answer !== MODEL) {
    yield { path: ['answer'], message: 'With branches, each branch has its own answer: remove this one.' };
  }
  const faults = new Map<string, Fault>();
  // A step may use only what is known on every branch that runs it.
  for (const [index, branch] of branchesOf(file).entries()) {
    const at = file.branches ? ['branches', index] : [];
    for (const fault of wayFaults(file, branch, at, known)) faults.set(JSON.stringify(fault), fault);
  }
  yield* faults.values();
}
