import { posix } from 'node:path';
import type { Step } from '../../shared/episode.ts';
import { pathsOf } from '../../shared/hermes/tools.ts';
import { invocationsOf } from '../steps/invocations.ts';

const FILE_OR_ADDRESS = /^[^-].*[./]\w/;
const VERB = /^[a-z][a-z-]*$/;

/** The last part of each path or address that a step names. */
export function fileNamesOf(step: Step): string[] {
  const operands = invocationsOf(step).flatMap(({ args }) => args.filter((arg) => FILE_OR_ADDRESS.test(arg)));
  return [...pathsOf(step), ...operands]
    .map((path) => posix.basename(path))
    .filter((name) => name.length > 3);
}

/** What a request would call each of a step's commands: its script, or its program and verb. */
export function commandsOf(step: Step): string[] {
  return invocationsOf(step).flatMap(({ program, args: [verb = ''], effects }) => {
    if (VERB.test(verb)) return `${program} ${verb}`;
    // The names of common programs, such as `find` and `date`, are ordinary words too.
    return program.length > 3 && effects.some(({ kind }) => kind === 'unknown') ? program : [];
  });
}

/** Whether the request names the step's command or one of its files, so that the work cannot do without it. */
export function isAskedFor(step: Step, request: string): boolean {
  return [...commandsOf(step), ...fileNamesOf(step)].some((name) => request.includes(name));
}

/** Whether `later` runs the command of `earlier` again with an option that the request does not give. */
export function varies(earlier: Step, later: Step, request: string): boolean {
  const before = commandsOf(earlier);
  const given = new Set(invocationsOf(earlier).flatMap(({ args }) => args));
  const isNew = (arg: string): boolean => arg.startsWith('-') && !given.has(arg) && !request.includes(arg);
  return (
    commandsOf(later).some((command) => before.includes(command)) &&
    invocationsOf(later).some(({ args }) => args.some(isNew))
  );
}
