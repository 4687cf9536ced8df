import { messageOf } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { placeholdersIn, SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { templateProblems } from '../../match/template.ts';
import { commandTemplate, holeFault, isNumeric } from '../shell/command-template.ts';
import { compilePattern } from '../capture.ts';
import { formatClock, unknownClockFields } from '../clock.ts';
import { argumentKind } from '../render.ts';
import { LIMITS } from './limits.ts';

type Path = PropertyKey[];
export interface Fault {
  path: Path;
  message: string;
}

const NAME = /^[A-Za-z_][\w-]*$/;

function* nameFaults(path: Path, name: string, taken: string[]): Generator<Fault> {
  if (!NAME.test(name))
    yield {
      path,
      message: `"${name}" cannot be a name: start with a letter, then use letters, digits, _ and -.`,
    };
  if (taken.includes(name)) yield { path, message: `The name "${name}" is already in use.` };
}

function* unknownFaults(path: Path, template: string, known: string[]): Generator<Fault> {
  for (const name of new Set(placeholdersIn(template))) {
    if (known.includes(name)) continue;
    const message = `{{${name}}} is no slot, clock value or output of an earlier step. For plain braces write {{!${name}}}.`;
    yield { path, message };
  }
}

function* patternFaults(path: Path, pattern: string): Generator<Fault> {
  try {
    if (pattern.length > LIMITS.pattern) throw new Error(`it is over ${LIMITS.pattern} characters long`);
    compilePattern(pattern);
  } catch (error) {
    yield { path, message: `This pattern cannot be used: ${messageOf(error)}.` };
  }
}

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
  if (command.length > LIMITS.command || placeholdersIn(command).length > LIMITS.placeholders) {
    const message = `A command may have ${LIMITS.command} characters and ${LIMITS.placeholders} placeholders. Move it into the skill's scripts/.`;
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
  const { command } = step.args;
  if (step.tool === 'terminal' && (typeof command !== 'string' || command.trim() === '')) {
    yield { path: [...at, 'args'], message: 'A terminal step needs a command, as text.' };
  }
  for (const [path, text] of stringsIn(step.args, [...at, 'args'])) {
    yield* unknownFaults(path, text, known);
    const kind = argumentKind(step.tool, String(path.findLast((key) => typeof key === 'string')));
    if (kind === 'shell') yield* commandFaults(file, path, text);
    if (kind === 'code') for (const name of placeholdersIn(text)) yield* codeFaults(file, path, name);
  }
  const { contains, lacks, matches } = step.expect ?? {};
  for (const [path, text] of stringsIn({ contains, lacks }, [...at, 'expect']))
    yield* unknownFaults(path, text, known);
  if (matches !== undefined) yield* patternFaults([...at, 'expect', 'matches'], matches);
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

/** What is wrong with a file whose shape is right: names, references, patterns and unsafe places for values. */
export function* faultsIn(file: ReflexFile): Generator<Fault> {
  if (file.steps.length > LIMITS.steps || file.when.requests.length > LIMITS.requests) {
    return yield {
      path: [],
      message: `A reflex may have ${LIMITS.steps} steps and ${LIMITS.requests} requests.`,
    };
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
    yield* stepFaults(file, step, ['steps', index], known);
    known.push(...['output', ...Object.keys(step.capture ?? {})].map((name) => `${step.id}.${name}`));
  }
  yield* unknownFaults(['answer'], file.answer, known);
}
