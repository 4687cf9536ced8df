import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseEnv } from 'node:util';
import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { Memo } from '../../shared/memo.ts';
import { messageOf, type Problem, Refusal } from '../../shared/reason.ts';
import { fileText } from '../text/decode.ts';
import { CONFIG_FILE, ENV_FILE } from './layout.ts';
import { isMapping, type Mapping, parseMapping, stringsAt, valueAt } from './yaml.ts';

export interface HermesConfig {
  /** Everything in the file; pick from it with `valueAt` and `stringsAt`. Empty if it is missing or broken. */
  values: Mapping;
  problem: Problem | null;
  disabledSkills: string[];
  /** More folders of skills, as absolute paths. */
  externalDirs: string[];
  writeApproval: boolean;
  terminalBackend: string;
  /** As written: it may be relative, or one of Hermes's words for no folder. */
  terminalFolders: string[];
}

function expand(homePath: string, path: string): string {
  const filled = path.replace(
    /\$\{(\w+)\}|\$(\w+)/g,
    (whole, braced?: string, bare?: string) => process.env[braced ?? bare ?? ''] ?? whole,
  );
  return resolve(homePath, filled.replace(/^~(?=$|[\\/])/, homedir));
}

// It is read for every request and every scan, and parsing it costs far more than reading it.
const parsings = new Memo<ReturnType<typeof parseMapping>>(4);

function load(file: string): Pick<HermesConfig, 'values' | 'problem'> {
  try {
    const parsed = parsings.get(fileText(file, { strict: true }), parseMapping);
    if ('values' in parsed) return { values: parsed.values, problem: null };
    return { values: {}, problem: { file, message: `Not valid YAML: ${parsed.error}.` } };
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return { values: {}, problem: missing ? null : { file, message: `Cannot be read: ${messageOf(error)}` } };
  }
}

const DISABLED_SKILLS = ['skills', 'disabled'];

/** `hermes config set` stores a list as the text of one, which later releases read as a list. */
function disabledIn(values: Mapping): string[] {
  const value = valueAt(values, DISABLED_SKILLS);
  const parsed = typeof value === 'string' && /^\s*\[/.test(value) && parseMapping(`list: ${value}`);
  return parsed && 'values' in parsed
    ? stringsAt(parsed.values, ['list'])
    : stringsAt(values, DISABLED_SKILLS);
}

export function readConfig(homePath: string): HermesConfig {
  const { values, problem } = load(join(homePath, CONFIG_FILE));
  const approval = valueAt(values, ['skills', 'write_approval']);
  return {
    values,
    problem,
    disabledSkills: disabledIn(values),
    externalDirs: stringsAt(values, ['skills', 'external_dirs']).map((path) => expand(homePath, path)),
    writeApproval:
      approval === true ||
      (typeof approval === 'string' && /^(on|true|yes|1|approve|enabled)$/i.test(approval.trim())),
    terminalBackend: stringsAt(values, ['terminal', 'backend'])[0] ?? 'local',
    terminalFolders: stringsAt(values, ['terminal', 'cwd']),
  };
}

export function isSkillDisabled(
  { disabledSkills, values }: HermesConfig,
  skill: string,
  platform: string,
): boolean {
  return [...disabledSkills, ...stringsAt(values, ['skills', 'platform_disabled', platform])].includes(skill);
}

/** Empty if the file is missing or cannot be read. It holds keys, so take a setting and keep nothing else. */
export function readEnv(homePath: string): NodeJS.Dict<string> {
  try {
    return parseEnv(fileText(join(homePath, ENV_FILE), { exact: true }));
  } catch {
    return {};
  }
}

function withValue(values: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const mapping = isMapping(values) ? values : {};
  const inner = withValue(mapping[key], rest, value);
  if (inner !== undefined) return { ...mapping, [key]: inner };
  return Object.fromEntries(Object.entries(mapping).filter(([name]) => name !== key));
}

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
const lineEnd = (text: string, at: number): number => text.indexOf('\n', at - 1) + 1 || text.length;
const rangeOf = (node: unknown): [number, number, number] => (node as Node | null)?.range ?? [0, 0, 0];

const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** YAML lines to go into `text`. */
function block(entry: unknown, indent: number, text: string): string {
  return stringify(entry, { version: '1.1', lineWidth: 0, indentSeq: false })
    .replace(/^(?=.)/gm, ' '.repeat(indent))
    .replaceAll('\n', newlineOf(text));
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  const plain = typeof value === 'string' && /^[\w./-]+$/.test(value);
  return plain ? stringify(value, { version: '1.1' }).trimEnd() : JSON.stringify(value);
}

/** Drops the items that go and adds the new ones at the end, so that the others keep their comments. */
function editList(text: string, list: YAMLSeq, wanted: unknown[]): string | null {
  const values: unknown[] = list.toJSON();
  const staying = values.filter((value) => wanted.includes(value));
  if (list.flow || wanted.length === 0 || staying.some((value, index) => value !== wanted[index]))
    return null;
  const start = rangeOf(list)[0];
  const end = lineEnd(text, rangeOf(list.items.at(-1))[1]);
  const added = wanted.slice(staying.length);
  let result =
    text.slice(0, end) +
    (added.length > 0 ? block(added, start - lineStart(text, start), text) : '') +
    text.slice(end);
  for (const item of list.items.filter((_, index) => !wanted.includes(values[index])).reverse())
    result =
      result.slice(0, lineStart(text, rangeOf(item)[0])) + result.slice(lineEnd(text, rangeOf(item)[1]));
  return result;
}

/** Rewrites one entry of a block mapping, and no other character. */
function replacePair(text: string, pair: Pair, key: string, value: unknown): string {
  const [keyStart, keyEnd] = rangeOf(pair.key);
  const [start, end] = rangeOf(pair.value);
  const oneLine = end > start && !text.slice(keyEnd, end).includes('\n');
  if (oneLine && value !== undefined && !isMapping(value))
    return text.slice(0, start) + inline(value) + text.slice(end);
  const list = isSeq(pair.value) && Array.isArray(value) ? editList(text, pair.value, value) : null;
  if (list !== null) return list;
  const from = lineStart(text, keyStart);
  const lines = value === undefined ? '' : block({ [key]: value }, keyStart - from, text);
  const comment = /^:?[ \t]+(#.*)/.exec(text.slice(oneLine ? end : keyEnd))?.[1];
  const kept = comment ? lines.replace(/(?=\r?\n)/, () => ` ${comment}`) : lines;
  return text.slice(0, from) + kept + text.slice(lineEnd(text, Math.max(end, keyEnd + 1)));
}

function splice(text: string, map: YAMLMap, [key = '', ...rest]: string[], values: Mapping): string {
  const pair = map.items.findLast((item) => isScalar(item.key) && item.key.value === key);
  const inner = values[key];
  if (
    pair &&
    rest.length > 0 &&
    isMap(pair.value) &&
    !pair.value.flow &&
    isMapping(inner) &&
    Object.keys(inner).length > 0
  )
    return splice(text, pair.value, rest, inner);
  if (pair) return replacePair(text, pair, key, inner);
  const first = rangeOf(map.items[0]?.key)[0];
  const last = map.items.at(-1);
  const at = lineEnd(text, Math.max(rangeOf(last?.value)[1], rangeOf(last?.key)[1] + 1));
  return text.slice(0, at) + block({ [key]: inner }, first - lineStart(text, first), text) + text.slice(at);
}

function edited(text: string, document: Document, path: string[], wanted: Mapping): string {
  const root = document.contents;
  if (isMap(root) && !root.flow) return splice(text, root, path, wanted);
  if (isMap(root)) return text.slice(0, rangeOf(root)[0]) + block(wanted, 0, text);
  return text + block(wanted, 0, text);
}

/** Sets one value in config.yaml's text (`undefined` removes it), keeping every other line, comment and line ending. */
export function editConfig(original: string, path: string[], value: unknown): string {
  if (original.includes('\r') && !original.includes('\n'))
    return editConfig(original.replaceAll('\r', '\n'), path, value).replaceAll('\n', '\r');
  const bom = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = original.slice(bom.length).replace(/(?<=[^\n])$/, newlineOf(original));
  const parsed = parseMapping(text);
  if ('error' in parsed)
    throw new Refusal(
      'bad_config',
      `${CONFIG_FILE} is not valid YAML: ${parsed.error}. Fix it, then try again.`,
    );
  if (isDeepStrictEqual(valueAt(parsed.values, path), value)) return original;
  const wanted = withValue(parsed.values, path, value) as Mapping;
  const result = edited(text, parsed.document, path, wanted);
  const check = parseMapping(result);
  if ('error' in check || !isDeepStrictEqual(check.values, wanted)) {
    const change = `${path.join('.')} to ${JSON.stringify(value)}`;
    throw new Refusal(
      'bad_config',
      `${CONFIG_FILE} cannot be edited without changing other settings. Set ${change} yourself.`,
    );
  }
  return bom + result;
}

/** config.yaml's text with each of these skills, by name, disabled or enabled. */
export function withDisabledSkills(config: string, wanted: Map<string, boolean>): string {
  const parsed = parseMapping(config.replace(/^\uFEFF/, ''));
  const before = 'values' in parsed ? disabledIn(parsed.values) : [];
  const added = [...wanted].flatMap(([name, disabled]) => (disabled && !before.includes(name) ? name : []));
  const after = [...before.filter((name) => wanted.get(name) !== false), ...added];
  if ('values' in parsed && isDeepStrictEqual(before, after)) return config;
  return editConfig(config, DISABLED_SKILLS, after);
}
