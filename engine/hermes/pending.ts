import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, type Problem, Refusal } from '../../shared/reason.ts';
import { issueInWords } from '../../shared/validation.ts';
import { decode } from '../text/decode.ts';
import { type Mapping, valueAt } from './yaml.ts';

export const SUBSYSTEMS = ['skills', 'memory'] as const;
export type Subsystem = (typeof SUBSYSTEMS)[number];

export interface PendingFile {
  subsystem: Subsystem;
  /** The file's name without `.json`, which is how Hermes looks a record up. */
  id: string;
  /** From the home's root. */
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
}

const PendingRecord = z.object({
  origin: z.string().min(1).catch('foreground'),
  created_at: z.number().min(0).max(1e11).nullable().catch(null),
  payload: z.record(z.string(), z.unknown()),
});
export type PendingRecord = z.infer<typeof PendingRecord>;

function filesOf(homePath: string, subsystem: Subsystem): PendingFile[] {
  const names = readdirSync(join(homePath, 'pending', subsystem)).filter((name) => name.endsWith('.json'));
  return names.sort().flatMap((name) => {
    const path = `pending/${subsystem}/${name}`;
    const stat = statSync(join(homePath, path), { throwIfNoEntry: false });
    if (!stat?.isFile()) return [];
    return [
      { subsystem, id: name.slice(0, -5), path, stamp: `${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` },
    ];
  });
}

/** The writes that Hermes has staged. A folder that cannot be listed is a problem, not an empty folder. */
export function listPending(homePath: string): { files: PendingFile[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const files = SUBSYSTEMS.flatMap((subsystem) => {
    try {
      return filesOf(homePath, subsystem);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
        problems.push({ file: join(homePath, 'pending', subsystem), message: messageOf(error) });
      return [];
    }
  });
  return { files, problems };
}

export function parseShape<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map((issue) => issueInWords(issue));
  throw new Refusal('malformed', `The record is malformed. ${causes.join(' ')}`);
}

/** An action that a later Hermes has added is no malformed record, and nothing is guessed about it. */
export function requireKnownAction({ action }: Record<string, unknown>, known: readonly string[]): void {
  if (typeof action !== 'string' || !/^[\w-]{1,40}$/.test(action) || known.includes(action)) return;
  throw new Refusal(
    'unknown_action',
    `The desk does not know the action "${action}", so it cannot show what this would write. Decide it in Hermes, or reject it here.`,
  );
}

export function parsePending(bytes: Uint8Array): PendingRecord {
  let json: unknown;
  try {
    json = JSON.parse(decode(bytes, { strict: true }));
  } catch (error) {
    throw new Refusal('malformed', `The record is not JSON (${messageOf(error)}).`);
  }
  return parseShape(PendingRecord, json);
}

/** Where config.yaml says whether a subsystem's writes are staged. */
export function approvalSetting(subsystem: Subsystem): string[] {
  return [subsystem, 'write_approval'];
}

export function approvalIsOn(config: Mapping, subsystem: Subsystem): boolean {
  const value = valueAt(config, approvalSetting(subsystem));
  return (
    value === true || (typeof value === 'string' && /^(on|true|yes|1|approve|enabled)$/i.test(value.trim()))
  );
}
