import { z } from 'zod';
import { Refusal } from '../../shared/reason.ts';
import { parseShape } from './pending.ts';
import { characters } from './skill-limits.ts';
import { type Mapping, valueAt } from './yaml.ts';

export const ENTRY_DELIMITER = '\n§\n';

const TARGETS = {
  memory: { name: 'MEMORY.md', path: 'memories/MEMORY.md', setting: 'memory_char_limit', limit: 2200 },
  user: { name: 'USER.md', path: 'memories/USER.md', setting: 'user_char_limit', limit: 1375 },
} as const;

const text = z.string().trim().min(1);

const MemoryWrite = z.discriminatedUnion('action', [
  z.object({ action: z.literal('add'), content: text }),
  z.object({ action: z.literal('replace'), old_text: text, content: text }),
  z.object({ action: z.literal('remove'), old_text: text }),
]);
type MemoryWrite = z.infer<typeof MemoryWrite>;

const Target = z.object({ target: z.enum(['memory', 'user']).default('memory') });
const Batch = z.object({ operations: z.array(MemoryWrite).min(1) });

export function memoryWritesOf(payload: Record<string, unknown>): {
  name: string;
  path: string;
  writes: MemoryWrite[];
} {
  const { name, path } = TARGETS[parseShape(Target, payload).target];
  const writes =
    payload.action === 'batch' ? parseShape(Batch, payload).operations : [parseShape(MemoryWrite, payload)];
  return { name, path, writes };
}

function applyWrite(entries: string[], write: MemoryWrite): string[] {
  if (write.action === 'add') return entries.includes(write.content) ? entries : [...entries, write.content];
  const matches = new Set(entries.filter((entry) => entry.includes(write.old_text)));
  if (matches.size === 0) throw new Refusal('no_match', 'No entry holds the text that this write names.');
  if (matches.size > 1)
    throw new Refusal('several_matches', `${matches.size} entries hold the text that this write names.`);
  const at = entries.findIndex((entry) => matches.has(entry));
  // The whole entry goes, not only the text that found it.
  return entries.toSpliced(at, 1, ...(write.action === 'replace' ? [write.content] : []));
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
  if (write.action === 'remove') return `Forget: ${write.old_text}`;
  return `${write.action === 'add' ? 'Remember' : 'Revise'}: ${write.content}`;
}
