import { type Document, parseDocument } from 'yaml';
import { messageOf } from '../../shared/reason.ts';

const MAX_CHARACTERS = 256 * 1024;
const MAX_ALIASES = 100;

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a mapping as Hermes's PyYAML does: YAML 1.1 (`yes` is true), and the last of two equal keys wins. */
export function parseMapping(text: string): { document: Document; values: Mapping } | { error: string } {
  if (text.length > MAX_CHARACTERS) return { error: `it is longer than ${MAX_CHARACTERS} characters` };
  try {
    // To PyYAML a lone CR ends a line. One character for one, so every offset still holds.
    const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
      version: '1.1',
      uniqueKeys: false,
      logLevel: 'error',
    });
    const [error] = document.errors;
    if (error) return { error: error.message.replace(/:?\n[\s\S]*/, '') };
    // Through JSON, so that dates become text and an alias that contains itself is refused.
    const values: unknown = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {}));
    return isMapping(values) ? { document, values } : { error: 'it is not a set of "key: value" lines' };
  } catch (error) {
    return { error: messageOf(error).replace(/\n[\s\S]*/, '') };
  }
}

export function valueAt(values: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isMapping(value) ? value[key] : undefined), values);
}

/** Hermes takes one string wherever it takes a list of them. */
export function stringsAt(values: unknown, path: string[]): string[] {
  return [valueAt(values, path)]
    .flat()
    .flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? [String(item).trim()] : []))
    .filter(Boolean);
}
