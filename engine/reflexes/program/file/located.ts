import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import type { z } from 'zod';
import { issueInWords } from '../../../../shared/validation.ts';
import { plainText } from '../../../../shared/line-endings.ts';
import { messageOf } from '../../../../shared/reason.ts';
import type { FileError } from '../../../../shared/reflex/file.ts';
import { nestsDeeperThan, slipsIn, withoutSlips } from '../../../hermes/yaml-slips.ts';
import type { Fault } from './fault.ts';
import { FILE_LIMITS } from './limits.ts';

export type Parsed<File> = { ok: true; file: File } | { ok: false; errors: FileError[] };

/** A kind of YAML file that the operator edits. */
export interface FileFormat<File> {
  noun: string;
  /** Its required fields, in words. */
  fields: string;
  schema: z.ZodType<File>;
  faultsIn(file: File): Iterable<Fault>;
}

type Span = [number, number];
type Placed = { message: string; span: Span };

const MAX_ERRORS = 20;
const TOO_DEEP = `The file nests more than ${FILE_LIMITS.depth} levels deep.`;

/** The key at `path`, or its value when that is one scalar; failing that, the nearest parent. */
function spanOf(document: Document, path: PropertyKey[]): Span {
  if (path.length === 0) return [0, 1];
  const [node, parent] = [document.getIn(path, true), document.getIn(path.slice(0, -1), true)];
  const key = isMap(parent)
    ? parent.items.find((item) => isScalar(item.key) && item.key.value === path.at(-1))?.key
    : null;
  const target = isScalar(node) && node.source ? node : (key ?? node);
  return isNode(target) && target.range
    ? [target.range[0], target.range[1]]
    : spanOf(document, path.slice(0, -1));
}

function shapeFaults(form: FileFormat<unknown>, document: Document, issue: z.core.$ZodIssue): Fault[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], message: `"${key}" is not a field here.` }));
  }
  const name = path.map(String).join('.');
  const node = document.getIn(path, true);
  if (name === '') return [{ path, message: `A ${form.noun} file is a YAML mapping with ${form.fields}.` }];
  if (node === undefined || (isScalar(node) && node.value === null))
    return [{ path, message: `"${name}" is missing.` }];
  if (name === 'format' && issue.code === 'invalid_value')
    return [
      { path, message: `This release reads only format: ${issue.values.join(' or ')}, with no quotes.` },
    ];
  if (issue.code === 'invalid_type' && issue.expected === 'string' && (isMap(node) || isScalar(node))) {
    return [{ path, message: `"${name}" must be text: put it in quotes.` }];
  }
  if (issue.code === 'invalid_union' && path.at(-2) === 'capture') {
    return [
      {
        path,
        message: 'A capture is one of { json: PATH }, { field: N, separator: TEXT } and { pattern: REGEX }.',
      },
    ];
  }
  return [{ path, message: issueInWords(issue) }];
}

/** The library's own check compares every key with every other. */
function repeatedKey({ items }: YAMLMap): Scalar | undefined {
  const seen = new Set<unknown>();
  const keys = items.map(({ key }) => key).filter((key) => isScalar(key));
  return keys.find(({ value }) => seen.size === seen.add(value).size);
}

function structureFaults(document: Document): Placed[] {
  const faults: Placed[] = [];
  let aliases = 0;
  visit(document, (_key, node, ancestors) => {
    if (!isNode(node)) return undefined;
    const refuse = (message: string, { range } = node): symbol => {
      faults.push({ message, span: [range?.[0] ?? 0, range?.[1] ?? 1] });
      return visit.BREAK;
    };
    if (ancestors.filter(isNode).length > FILE_LIMITS.depth) return refuse(TOO_DEEP);
    if (isMap(node) && node.flow && node.items.some((item) => isMap(item.key))) {
      return refuse('YAML reads a value that starts with {{ as a mapping: put it in quotes.');
    }
    const repeated = isMap(node) && repeatedKey(node);
    if (repeated) return refuse(`"${repeated.source}" is given twice.`, repeated);
    if (!('resolve' in node)) return undefined;
    if (++aliases > FILE_LIMITS.aliases)
      return refuse(`The file uses more than ${FILE_LIMITS.aliases} aliases.`);
    return ancestors.includes(node.resolve(document) ?? node)
      ? refuse('This alias contains itself.')
      : undefined;
  });
  return faults;
}

function read<File>(form: FileFormat<File>, text: string, lineCounter: LineCounter): File | Placed[] {
  if (Buffer.byteLength(text) > FILE_LIMITS.bytes)
    throw new Error(`The file is larger than ${FILE_LIMITS.bytes / 1024} KB.`);
  if (/[\0\uFFFD]/.test(text)) throw new Error('The file is not UTF-8 text. Save it as UTF-8.');
  if (nestsDeeperThan(FILE_LIMITS.depth, text)) throw new Error(TOO_DEEP);
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const syntax = [...document.errors, ...document.warnings].map(({ code, message, pos }) => ({
    message:
      code === 'MULTIPLE_DOCS' ? `A file holds one ${form.noun}: remove the second "---".` : `${message}.`,
    span: pos,
  }));
  const broken = syntax.length > 0 ? syntax : structureFaults(document);
  if (broken.length > 0) return broken;
  const data: unknown = document.toJS({ maxAliasCount: FILE_LIMITS.aliases * 2 });
  if ((JSON.stringify(data) ?? '').length > FILE_LIMITS.bytes * 2)
    throw new Error('The file is too large once its aliases are expanded.');
  const shaped = form.schema.safeParse(data);
  const faults = shaped.success
    ? [...form.faultsIn(shaped.data)]
    : shaped.error.issues.flatMap((issue) => shapeFaults(form, document, issue));
  if (shaped.success && faults.length === 0) return shaped.data;
  return faults.slice(0, MAX_ERRORS).map(({ path, message }) => ({ message, span: spanOf(document, path) }));
}

/** A slip of pasting breaks what follows in ways that hide it, so where it is the cause it is named alone. */
function causes(form: FileFormat<unknown>, text: string, errors: Placed[]): Placed[] {
  const slips = slipsIn(text);
  if (slips.length === 0) return errors;
  const fixed = read(form, withoutSlips(text), new LineCounter());
  if (Array.isArray(fixed) && (fixed as Placed[])[0]?.message === errors[0]?.message) return errors;
  return slips.map(({ message, at }) => ({ message, span: [at, at + 1] }));
}

/** Reads a file within the limits, giving each error its line and column. */
export function parseLocated<File>(form: FileFormat<File>, text: string): Parsed<File> {
  const lines = new LineCounter();
  let result: File | Placed[];
  try {
    const plain = plainText(text);
    result = read(form, plain, lines);
    if (Array.isArray(result)) result = causes(form, plain, result);
  } catch (error) {
    result = [{ message: messageOf(error), span: [0, 1] }];
  }
  if (!Array.isArray(result)) return { ok: true, file: result };
  const errors = result.slice(0, MAX_ERRORS).map(({ message, span }) => {
    const [start, end] = [lines.linePos(span[0]), lines.linePos(span[1])];
    return {
      message,
      line: start.line || 1,
      column: start.col || 1,
      end_line: end.line || 1,
      end_column: end.col || 1,
    };
  });
  return { ok: false, errors };
}
