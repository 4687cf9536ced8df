import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { decode } from '../text/decode.ts';
import { SKILLS_FOLDER } from './layout.ts';
import { isMapping, stringsAt, valueAt } from './yaml.ts';

/** A sign, in Hermes's bookkeeping, that something changed a skill. */
export interface AuthorClue {
  /** The skill's name or folder. */
  skill: string;
  at: number;
  /** Whether the skill was deleted or archived. */
  removes: boolean;
  origin: 'curator' | 'background_review' | 'agent' | 'person' | 'hub';
  reason: string;
  /** From the ledger alone: the SHA-256 of each file that the change left, and the session behind it. */
  ledger?: { hashes: string[]; session: string | undefined };
}

const MAX_BYTES = 4 * 2 ** 20;

/** Hermes treats these files as optional, and so do we. Of a long one, only the end is read. */
function readEnd(homePath: string, name: string): string {
  let fd: number | undefined;
  try {
    fd = openSync(join(homePath, SKILLS_FOLDER, name), 'r');
    const { size } = fstatSync(fd);
    const bytes = Buffer.alloc(Math.min(size, MAX_BYTES));
    readSync(fd, bytes, 0, bytes.length, size - bytes.length);
    return decode(bytes);
  } catch {
    return '';
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const entriesOf = (value: unknown): [string, unknown][] => (isMapping(value) ? Object.entries(value) : []);

function moment(record: unknown, key: string, removes = false): Pick<AuthorClue, 'at' | 'removes'> {
  return { at: Date.parse(String(valueAt(record, [key]))), removes };
}

const LedgerLine = z.object({
  id: z.string(),
  actor: z.string(),
  action: z.string(),
  skill: z.string(),
  evidence: z.object({ session_id: z.string().optional() }).catch({}),
  after: z.array(z.object({ sha256: z.string() })).catch([]),
});

/** The curator notes how long a run took only when it is over. */
const LONGEST_CURATOR_RUN_MS = 3_600_000;

function ledger(homePath: string): AuthorClue[] {
  const { from, until } = curatorRun(homePath);
  const quietSince = Number.isFinite(from) ? Math.max(until, from + LONGEST_CURATOR_RUN_MS) : -Infinity;
  return readEnd(homePath, '.curator_ledger.jsonl')
    .split('\n')
    .flatMap((line) => {
      const record = json(line);
      const { data } = LedgerLine.safeParse(record);
      if (!data) return [];
      const when = moment(record, 'ts', ['delete', 'archive', 'purge'].includes(data.action));
      // The ledger says "curator" for a session's background review too.
      const isReview = data.evidence.session_id !== undefined && !when.removes && when.at > quietSince;
      const known = data.actor !== 'curator' ? 'agent' : isReview ? 'background_review' : 'curator';
      return {
        skill: data.skill,
        ...when,
        origin: data.actor === 'user' ? 'person' : known,
        reason: `Hermes's ledger, entry ${data.id}: ${data.action} by ${data.actor}.`,
        ledger: { hashes: data.after.map((file) => file.sha256), session: data.evidence.session_id },
      };
    });
}

function hub(homePath: string): AuthorClue[] {
  const installed = valueAt(json(readEnd(homePath, '.hub/lock.json')), ['installed']);
  return entriesOf(installed).map(([skill, record]) => ({
    skill,
    ...moment(record, 'updated_at'),
    origin: 'hub',
    reason: `Installed from ${String(valueAt(record, ['identifier']) ?? valueAt(record, ['source']))}.`,
  }));
}

function usage(homePath: string): AuthorClue[] {
  return entriesOf(json(readEnd(homePath, '.usage.json'))).flatMap(([skill, record]): AuthorClue[] => [
    {
      skill,
      ...moment(record, 'archived_at', true),
      origin: 'curator',
      reason: "Archived by Hermes's curator.",
    },
    // Only the background review marks a skill as the agent's own.
    ...(valueAt(record, ['created_by']) === 'agent'
      ? [
          {
            skill,
            ...moment(record, 'created_at'),
            origin: 'background_review' as const,
            reason: 'Created in a background review.',
          },
        ]
      : []),
    {
      skill,
      ...moment(record, 'last_patched_at'),
      origin: 'agent',
      reason:
        'Written with skill_manage outside any recorded turn: a background review, or a staged write approved in Hermes.',
    },
  ]);
}

/** When Hermes last used each skill, by its own counter. That also sees preloads, and outlives pruned sessions. */
export function lastUses(homePath: string): Map<string, number> {
  const uses = entriesOf(json(readEnd(homePath, '.usage.json'))).map(
    ([skill, record]) => [skill, moment(record, 'last_used_at').at] as const,
  );
  return new Map(uses.filter(([, at]) => Number.isFinite(at)));
}

/** The skills that the operator has told the curator to leave alone. */
export function pinnedSkills(homePath: string): Set<string> {
  const records = entriesOf(json(readEnd(homePath, '.usage.json')));
  return new Set(records.flatMap(([skill, record]) => (valueAt(record, ['pinned']) === true ? skill : [])));
}

/** The folders, from the home's root, of the skills that the hub installed. */
export function hubFolders(homePath: string): Set<string> {
  const installed = valueAt(json(readEnd(homePath, '.hub/lock.json')), ['installed']);
  return new Set(
    entriesOf(installed).map(([skill, record]) => {
      const [given = skill] = stringsAt(record, ['install_path']);
      return relative(homePath, resolve(homePath, SKILLS_FOLDER, given)).replaceAll(sep, '/');
    }),
  );
}

/** The curator's last run, during which a change made with the skill tool is the curator's. */
export function curatorRun(homePath: string): { from: number; until: number } {
  const state = json(readEnd(homePath, '.curator_state'));
  const from = moment(state, 'last_run_at').at;
  return { from, until: from + 1000 * Number(valueAt(state, ['last_run_duration_seconds']) ?? 0) };
}

/** Surest first. */
export function readAuthorClues(homePath: string): AuthorClue[] {
  return [...ledger(homePath).reverse(), ...hub(homePath), ...usage(homePath)].filter((trace) =>
    Number.isFinite(trace.at),
  );
}

/** Each bundled skill's digest as Hermes last copied it. An old manifest has names alone. */
export function bundledDigests(homePath: string): Map<string, string> {
  const lines = readEnd(homePath, '.bundled_manifest').matchAll(
    /^([^:\r\n]+?)(?::([0-9a-f]{32})?)?[ \t]*$/gm,
  );
  return new Map([...lines].map(([, name = '', digest = '']) => [name, digest]));
}

/** That digest, for any files: MD5 over each path and its bytes, ordered folder by folder. */
export function bundledDigest(files: [path: string, bytes: Buffer][]): string {
  const key = (path: string): string => path.replaceAll('/', '\0');
  const hash = createHash('md5');
  for (const [path, bytes] of files.toSorted(([a], [b]) => (key(a) < key(b) ? -1 : 1)))
    hash.update(path.replaceAll('/', sep)).update(bytes);
  return hash.digest('hex');
}
