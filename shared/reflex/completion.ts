import { parseDocument } from 'yaml';
import { z } from 'zod';
import { USUAL_ARGUMENTS } from '../hermes/tools.ts';
import { MODEL, SILENT } from './branches.ts';
import { ReflexFile } from './file.ts';
import { SKILL_DIR } from './template.ts';

export interface Completion {
  label: string;
  insert: string;
  detail?: string;
}

type Schema = z.core.JSONSchema.BaseSchema;

const record = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

/** The schemas that one stands for: its alternatives, and the items of a list. */
function forms(schema: unknown): Schema[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { oneOf, anyOf, items } = schema as Schema;
  return items ? forms(items) : ((oneOf ?? anyOf)?.flatMap(forms) ?? [schema as Schema]);
}

function schemasAt(path: string[]): Schema[] {
  const root = forms(z.toJSONSchema(ReflexFile, { io: 'input' }));
  return path.reduce(
    (found, key) => found.flatMap((each) => forms(each.properties?.[key] ?? each.additionalProperties)),
    root,
  );
}

const indentOf = (line: string): number => /^[ -]*/.exec(line)?.[0].length ?? 0;

/** The keys around the cursor, read from indentation, since half-typed YAML does not parse. */
function pathAt(before: string): string[] {
  const lines = before.split('\n');
  const last = lines.pop() ?? '';
  const path = [...last.replace(/\{[^{}]*\}/g, '').matchAll(/([\w-]+):\s*\{/g)].map(([, key = '']) => key);
  let indent = indentOf(last);
  for (const line of lines.reverse()) {
    const key = /^[ -]*([\w-]+):/.exec(line)?.[1];
    if (key === undefined || indentOf(line) >= indent) continue;
    indent = indentOf(line);
    path.unshift(key);
  }
  return path;
}

function dataOf(text: string): Record<string, unknown> {
  try {
    return record(parseDocument(text, { logLevel: 'silent' }).toJS());
  } catch {
    return {};
  }
}

const listed = (value: unknown): Record<string, unknown>[] => Object.values(record(value)).map(record);

const valueNames = (checks: unknown): string[] => Object.keys(record(record(checks).values));

/** What the branch that is being typed adds: the values of its checks, and its inputs. */
function branchValues(earlier: string): string[] {
  return Object.entries(record(listed(dataOf(earlier).branches).at(-1)?.when)).flatMap(([of, checks]) =>
    ['output', ...valueNames(checks)].map((name) => `${of}.${name}`),
  );
}

function placeholders(before: string, after: string, section: string | undefined): Completion[] {
  const close = after.startsWith('}}') ? '' : '}}';
  const offer = (detail: string) => (label: string) => ({ label, insert: label + close, detail });
  const earlier = before.slice(0, before.lastIndexOf('\n') + 1);
  const { slots, clock } = dataOf(earlier + after.replace(/^.*/, ''));
  if (section === 'when') return Object.keys(record(slots)).map(offer('slot'));
  const steps = listed(dataOf(earlier).steps);
  const outputs = (section === 'steps' ? steps.slice(0, -1) : steps).flatMap(({ id, capture, expect }) =>
    ['output', ...Object.keys(record(capture)), ...valueNames(expect)].map((name) => `${String(id)}.${name}`),
  );
  return [
    ...Object.keys(record(slots)).map(offer('slot')),
    ...Object.keys(record(clock)).map(offer('clock')),
    ...[...new Set([...outputs, ...(section === 'branches' ? branchValues(earlier) : [])])].map(
      offer('from an earlier step'),
    ),
    offer("the skill's folder")(SKILL_DIR),
  ];
}

function valuesFor(path: string[]): string[] {
  if (path.join('.') === 'steps.tool') return [...USUAL_ARGUMENTS.keys()];
  if (/^(answer|branches\.(answer|or))$/.test(path.join('.'))) return [SILENT, MODEL];
  return schemasAt(path)
    .flatMap((each) => (each.type === 'boolean' ? [true, false] : (each.enum ?? each.const ?? [])))
    .map(String);
}

/** What may be typed in a reflex file between `before` and `after`. Fields come from the file's own schema. */
export function completionsAt(before: string, after: string): Completion[] {
  const path = pathAt(before);
  if (/\{\{[\w.-]*$/.test(before.slice(-200))) {
    // In a shape, a name is being given, not used.
    return /shapes: *\[[^\n]*$/.test(before) || path.includes('shapes')
      ? []
      : placeholders(before, after, path[0]);
  }
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const key = /([\w-]+): +[\w-]*$/.exec(line)?.[1];
  if (key) return [...new Set(valuesFor([...path, key]))].map((label) => ({ label, insert: label }));
  if (!/(^[ -]*|[{,] *)\w*$/.test(line)) return [];
  if (path.join('.') === 'branches.when') {
    const ids = listed(dataOf(before.slice(0, before.search(/^branches:/m))).steps).map(({ id }) =>
      String(id),
    );
    return [...ids, 'script'].map((label) => ({ label, insert: `${label}: ` }));
  }
  const latest = (field: string): string =>
    [...before.matchAll(new RegExp(`\\b${field}: *(\\w+)`, 'g'))].at(-1)?.[1] ?? '';
  const all = schemasAt(path);
  const ofType = all.filter(
    (each) => record(each.properties?.type).const === latest('type') && !/\{ *\w*$/.test(line),
  );
  const fields = (ofType.length > 0 ? ofType : all).flatMap((each) => Object.entries(each.properties ?? {}));
  const details = new Map(fields.map(([name, field]) => [name, forms(field)[0]?.description]));
  const labels =
    path.join('.') === 'steps.args' ? (USUAL_ARGUMENTS.get(latest('tool')) ?? []) : [...details.keys()];
  return labels.map((label) => ({ label, insert: `${label}: `, detail: details.get(label) }));
}
