import { Memo } from '../../../../shared/memo.ts';
import { Refusal } from '../../../../shared/reason.ts';
import { ReflexFile } from '../../../../shared/reflex/file.ts';
import { faultsIn } from './faults.ts';
import { type Parsed, parseLocated } from './located.ts';

// Reviewing one proposal asks about its file several times.
const recent = new Memo<Parsed<ReflexFile>>(50);

/** Callers share the file, so none may alter it. */
export function parseReflex(text: string): Parsed<ReflexFile> {
  const fields = 'format, name, when, steps and answer';
  return recent.get(text, () => parseLocated({ noun: 'reflex', fields, schema: ReflexFile, faultsIn }, text));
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
