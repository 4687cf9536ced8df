import { z } from 'zod';
import { Refusal } from '../../shared/reason.ts';
import { parseShape, requireKnownAction } from './pending.ts';
import { characters } from './skill-limits.ts';
import { type Mapping, valueAt } from './yaml.ts';

export const ENTRY_DELIMITER = '\n§\n';

const TARGETS = {
  memory: { name: 'MEMORY.md', path: 'memories/MEMORY.md', setting: 'memory_char_limit', limit: 2200 },
  user: { name: 'USER.md', path: 'memories/USER.md', setting: 'user_char_limit', limit: 1375 },
} as const;

/** False for SOUL.md, which is plain text. */
export const holdsEntries = (path: string): boolean =>
  Object.values(TARGETS).some((one) => one.path === path);

const text = z.string().trim().min(1);
/** A patch's spaces are part of what it replaces. */
const span = z.string().regex(/\S/, 'Expected some text');
/** `matched_entry` is the whole entry that `old_text` found when the write was staged. Hermes 0.19 records none. */
const matched_entry = z.string().nullish();

const MemoryWrite = z.discriminatedUnion('action', [
  z.object({ action: z.literal('add'), content: text }),
  z.object({ action: z.literal('replace'), old_text: text, content: text, matched_entry }),
  z.object({ action: z.literal('patch'), old_text: span, content: span, matched_entry }),
  z.object({ action: z.literal('remove'), old_text: text, matched_entry }),
]);
type MemoryWrite = z.infer<typeof MemoryWrite>;
type Edit = Exclude<MemoryWrite, { action: 'add' }>;

const ACTIONS = MemoryWrite.options.map(({ shape }) => shape.action.value);

const Target = z.object({ target: z.enum(['memory', 'user']).default('memory') });
const Batch = z.object({ operations: z.array(z.record(z.string(), z.unknown())).min(1) });

function parseWrite(fields: Record<string, unknown>): MemoryWrite {
  requireKnownAction(fields, ACTIONS);
  return parseShape(MemoryWrite, { ...fields, content: fields.content || fields.new_text });
}

export function memoryWritesOf(payload: Record<string, unknown>): {
  name: string;
  path: string;
  writes: MemoryWrite[];
} {
  const operations = payload.action === 'batch' ? parseShape(Batch, payload).operations : [payload];
  const writes = operations.map(parseWrite);
  const { name, path } = TARGETS[parseShape(Target, payload).target];
  return { name, path, writes };
}

function entryOf(entries: string[], { old_text, matched_entry: pinned }: Edit): string {
  if (pinned) {
    if (entries.includes(pinned)) return pinned;
    throw new Refusal('no_match', 'The entry that this write is about has changed since it was staged.');
  }
  const [match, ...others] = new Set(entries.filter((entry) => entry.includes(old_text)));
  if (match === undefined) throw new Refusal('no_match', 'No entry holds the text that this write names.');
  if (others.length > 0)
    throw new Refusal('several_matches', `${others.length + 1} entries hold the text that this write names.`);
  return match;
}

function patched(entry: string, old: string, content: string): string {
  const at = entry.indexOf(old);
  if (at < 0) throw new Refusal('no_match', 'The text that this patch replaces is not in its entry.');
  if (at !== entry.lastIndexOf(old))
    throw new Refusal('several_matches', 'The text that this patch replaces is in its entry more than once.');
  return entry.slice(0, at) + content + entry.slice(at + old.length);
}

function applyWrite(entries: string[], write: MemoryWrite): string[] {
  if (write.action === 'add') return entries.includes(write.content) ? entries : [...entries, write.content];
  const entry = entryOf(entries, write);
  const at = entries.indexOf(entry);
  if (write.action === 'patch') return entries.with(at, patched(entry, write.old_text, write.content));
  // The whole entry goes, not only the text that found it.
  return write.action === 'replace' ? entries.with(at, write.content) : entries.toSpliced(at, 1);
}

/** The memory file as Hermes would write it: trimmed entries, each once, with no final newline. */
export function applyMemoryWrites(before: string, writes: MemoryWrite[]): string {
  const entries = before
    .replace(/\r\n/g, '\n')
    .split(ENTRY_DELIMITER)
    .map((entry) => entry.trim());
  return writes.reduce(applyWrite, [...new Set(entries.filter(Boolean))]).join(ENTRY_DELIMITER);
}

/** Why Hermes would refuse to grow a memory file to this text, or null. Making a full one shorter is always allowed. */
export function memoryFault(config: Mapping, path: string, after: string, before: string): string | null {
  const target = Object.values(TARGETS).find((one) => one.path === path);
  if (!target) return null;
  const limit = Number(valueAt(config, ['memory', target.setting])) || target.limit;
  const length = characters(after.trim());
  if (length <= limit || length < characters(before.trim())) return null;
  return `It would have ${length} characters; Hermes allows ${limit} (memory.${target.setting}).`;
}

export function describeMemoryWrite(write: MemoryWrite): string {
  if (write.action === 'remove') return `Forget: ${write.matched_entry || write.old_text}`;
  if (write.action === 'patch') return `Change “${write.old_text.trim()}” to “${write.content.trim()}”`;
  return `${write.action === 'add' ? 'Remember' : 'Revise'}: ${write.content}`;
}
