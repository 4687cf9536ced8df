import { messageOf } from '../../../../shared/reason.ts';
import { placeholdersIn } from '../../../../shared/reflex/template.ts';
import { compilePattern } from '../capture.ts';
import { FILE_LIMITS } from './limits.ts';

export type Path = PropertyKey[];
export interface Fault {
  path: Path;
  message: string;
}

const NAME = /^[A-Za-z_][\w-]*$/;

export function* nameFaults(path: Path, name: string, taken: string[]): Generator<Fault> {
  if (!NAME.test(name))
    yield {
      path,
      message: `"${name}" cannot be a name: start with a letter, then use letters, digits, _ and -.`,
    };
  if (taken.includes(name)) yield { path, message: `The name "${name}" is already in use.` };
}

export function* unknownFaults(path: Path, template: string, known: string[]): Generator<Fault> {
  for (const name of new Set(placeholdersIn(template))) {
    if (known.includes(name)) continue;
    const message = `{{${name}}} is no slot, clock value or output of an earlier step. For plain braces write {{!${name}}}.`;
    yield { path, message };
  }
}

export function* patternFaults(path: Path, pattern: string): Generator<Fault> {
  try {
    if (pattern.length > FILE_LIMITS.pattern)
      throw new Error(`it is over ${FILE_LIMITS.pattern} characters long`);
    compilePattern(pattern);
  } catch (error) {
    yield { path, message: `This pattern cannot be used: ${messageOf(error)}.` };
  }
}
