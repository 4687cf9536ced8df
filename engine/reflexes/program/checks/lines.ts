import { stripVTControlCharacters } from 'node:util';

/** Columns are padded to fit their values, so a run of spaces counts as one. */
export function tidy(line: string): string {
  return line.trim().replace(/\s{2,}|[^\S ]/g, ' ');
}

/** The lines that shapes describe: no colour codes, no blank ones. */
export function textLines(output: string): string[] {
  return stripVTControlCharacters(output).split('\n').map(tidy).filter(Boolean);
}

const DEEPEST = 40;

type Field = [path: string, value: unknown];

const isScalar = (value: unknown): boolean => typeof value !== 'object' || value === null;

/** A field's name that could be taken for the punctuation around it is quoted. */
const spelled = (key: string): string => (/^[\p{L}\p{N}_@$-]+$/u.test(key) ? key : JSON.stringify(key));

/** Web and MCP tools put a whole page or document in one string: it is read as the JSON or the lines that it holds. */
function unpacked(text: string): unknown {
  try {
    if (/^[[{]/.test(text)) return JSON.parse(text);
  } catch {
    // It only begins as JSON does.
  }
  return text.includes('\n') ? text.split('\n').map(tidy).filter(Boolean) : text;
}

/** An object's fields, with those of the objects in it; lists stay whole. */
function fieldsOf(given: unknown, path: string, depth: number, fields: Field[] = []): Field[] {
  if (depth > DEEPEST) throw new RangeError('Too deep.');
  const value = typeof given === 'string' ? unpacked(given) : given;
  const keys = isScalar(value) || Array.isArray(value) ? [] : Object.keys(value as object).sort();
  if (keys.length === 0) fields.push([path, value]);
  for (const key of keys)
    fieldsOf(
      (value as Record<string, unknown>)[key],
      `${path}${path && '.'}${spelled(key)}`,
      depth + 1,
      fields,
    );
  return fields;
}

const isFilledList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const written = ([path, value]: Field): string => `${path}${path && ': '}${JSON.stringify(value)}`;

/** An item's own fields share a line, so that two items cannot trade values unnoticed. */
function itemLines(path: string, items: unknown[], depth: number): string[] {
  return items.flatMap((item) => {
    const fields = fieldsOf(item, '', depth + 1);
    const own = fields.filter(([, value]) => !isFilledList(value));
    let lines = own.length > 0 ? [`${path}[] ${own.map(written).join(', ')}`] : [];
    for (const [key, value] of fields)
      if (isFilledList(value))
        lines = lines.concat(itemLines(`${path}[]${key && '.'}${key}`, value, depth + 1));
    return lines;
  });
}

/** A JSON object or list as lines such as `queue.depth: 3` and `doors[] name: "garage", locked: true`; else null. */
export function jsonLines(output: string): string[] | null {
  if (!/^[[{]/.test(output)) return null;
  try {
    return fieldsOf(JSON.parse(output), '', 0)
      .flatMap(([path, value]) =>
        isFilledList(value) ? itemLines(path, value, 0) : [written([path, value])],
      )
      .map(tidy);
  } catch {
    return null;
  }
}

/** What a `lines` check counts: blank lines too, and for JSON its fields and items. */
export function countLines(output: string, json: boolean): number {
  if (json) return jsonLines(output)?.length ?? 0;
  return output ? output.split('\n').length : 0;
}
