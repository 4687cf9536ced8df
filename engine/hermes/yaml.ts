import { type Document, parseDocument, type Tags, visit } from 'yaml';
import { messageOf } from '../../shared/reason.ts';
import { nestsDeeperThan, slipsIn } from './yaml-slips.ts';

const MAX_CHARACTERS = 256 * 1024;
const MAX_ALIASES = 100;
const MAX_DEPTH = 100;
/** PyYAML refuses a whole file for one of these. */
const UNPRINTABLE = /[^\P{Cc}\t\n\r\x85]/u;

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function placed(text: string, at: number, message: string): { error: string } {
  return { error: `line ${text.slice(0, at).split('\n').length}: ${message.replace(/\.$/, '')}` };
}

/** YAML 1.1 takes `y` and `n` for booleans, but PyYAML does not: `write_approval: y` leaves approval off. */
function withoutLetterBooleans(tags: Tags): Tags {
  return tags.map((tag) =>
    typeof tag === 'object' && tag.tag.endsWith(':bool') && 'test' in tag && tag.test
      ? { ...tag, test: new RegExp(`^(?![yYnN]$)${tag.test.source}`) }
      : tag,
  );
}

function aliasesIn(document: Document): number {
  let count = 0;
  visit(document, {
    Alias: () => {
      count++;
    },
  });
  return count;
}

/** Reads a mapping as Hermes's PyYAML does: YAML 1.1 (`yes` is true), and the last of two equal keys wins. */
export function parseMapping(source: string): { document: Document; values: Mapping } | { error: string } {
  if (source.length > MAX_CHARACTERS) return { error: `it is longer than ${MAX_CHARACTERS} characters` };
  // To PyYAML a lone CR ends a line. One character for one, so every offset still holds.
  const text = source.replace(/\r(?!\n)/g, '\n');
  const control = text.search(UNPRINTABLE);
  if (control >= 0) return placed(text, control, 'Remove the control character, such as a colour code');
  if (nestsDeeperThan(MAX_DEPTH, text)) return { error: `it nests more than ${MAX_DEPTH} levels deep` };
  try {
    const document = parseDocument(text, {
      version: '1.1',
      customTags: withoutLetterBooleans,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
    });
    const [error] = document.errors;
    if (error) {
      const at = error.pos[0];
      // A block of text may hold a fence or a tab rightly, so only one on the error's own line is blamed.
      const [start, end] = [text.slice(0, at).lastIndexOf('\n') + 1, text.indexOf('\n', at)];
      const [slip] = slipsIn(text.slice(start, end < 0 ? undefined : end));
      return placed(text, at, slip?.message ?? error.message);
    }
    if (aliasesIn(document) > MAX_ALIASES) return { error: `it uses more than ${MAX_ALIASES} aliases` };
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
  const value = valueAt(values, path);
  return (Array.isArray(value) ? (value as unknown[]) : [value])
    .map((item) => (typeof item === 'string' || typeof item === 'number' ? String(item).trim() : ''))
    .filter(Boolean);
}
