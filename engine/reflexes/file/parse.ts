import { Refusal } from '../../../shared/reason.ts';
import { ReflexFile } from '../../../shared/reflex/file.ts';
import { faultsIn } from './faults.ts';
import { type Parsed, parseLocated } from './located.ts';

export function parseReflex(text: string): Parsed<ReflexFile> {
  const fields = 'format, name, when, steps and answer';
  return parseLocated({ noun: 'reflex', fields, schema: ReflexFile, faultsIn }, text);
}

/** The reflex, or a refusal that names the file, the line and the cause. */
export function requireReflex(text: string, fileName: string): ReflexFile {
  const parsed = parseReflex(text);
  if (parsed.ok) return parsed.file;
  const causes = parsed.errors
    .slice(0, 3)
    .map(({ line, message }) => `${fileName}, line ${line}: ${message}`);
  throw new Refusal('bad_reflex', causes.join('\n'));
}
