// A job is an entry in a file that Hermes rewrites at every run. Its snapshot holds only its definition.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Memo } from '../../shared/memo.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { cronJobOf, jobsFile } from '../hermes/cron.ts';
import {
  definitionFiles,
  definitionOf,
  type JobDefinition,
  PROMPT_FILE,
  parseDefinition,
  SETTINGS_FILE,
  scriptsNamed,
} from '../hermes/cron-definition.ts';
import {
  type EditContext,
  entriesOf,
  lastingPart,
  parseJobsExactly,
  withoutFreeText,
} from '../hermes/cron-edits.ts';
import { JOBS_FILE, type JobsDocument } from '../hermes/cron-jobs-file.ts';
import { hermesClock } from '../hermes/cron-schedule-text.ts';
import { SCRIPTS_FOLDER } from '../hermes/layout.ts';
import type { Mapping } from '../hermes/yaml.ts';
import type { Desk } from '../store/desk.ts';
import { textToEdit } from '../text/decode.ts';
import { isSecretFile } from '../text/secret-files.ts';
import type { CapturedSubject } from './capture.ts';
import { isMissing } from './listing.ts';
import { readManifest, saveSnapshot, sha256, snapshotText, textFile } from './snapshots.ts';
import { isLink } from './target.ts';

export const jobPath = (id: string): string => `${JOBS_FILE}#${id}`;
export const jobIdOf = (path: string): string => path.slice(jobPath('').length);

/** For this long, an empty file may be one that an editor has opened and not yet filled. */
const BEING_SAVED_MS = 5000;

/** False where a folder is missing only because the home, or what a link leads to, is out of reach. */
export function isReachable(desk: Desk, path: string): boolean {
  const full = resolve(desk.home.path, path);
  if (existsSync(full)) return true;
  return full !== desk.home.path && !isLink(full) && isReachable(desk, dirname(full));
}

interface JobsFile {
  /** Null if there is no file. */
  bytes: Buffer | null;
  document: JobsDocument;
  entries: Map<string, Mapping>;
}

/** A write reads the file anew for each of its jobs, while Hermes waits for the lock. */
const lastParsed = new Memo<Omit<JobsFile, 'bytes'>>(1);

export function bytesOfJobs(desk: Desk): Buffer | null {
  try {
    return readFileSync(jobsFile(desk.home.path));
  } catch (error) {
    if (isMissing(error) && isReachable(desk, JOBS_FILE)) return null;
    throw new Refusal('bad_jobs', `${JOBS_FILE} cannot be read: ${messageOf(error)}`);
  }
}

export function jobsIn(desk: Desk, bytes: Buffer | null): JobsFile {
  const file = jobsFile(desk.home.path);
  const text = bytes && textToEdit(bytes, JOBS_FILE);
  const changedAt = (): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  const emptied = text?.trim() === '' && Date.now() - changedAt() > BEING_SAVED_MS;
  const parsed = lastParsed.get(emptied || text === null ? '[]' : text, (json) => {
    const document = parseJobsExactly(json);
    return { document, entries: entriesOf(document) };
  });
  return { bytes, ...parsed };
}

/** Refuses a file that is unreadable or half-written, from which nothing follows about any job. */
export const readJobsFile = (desk: Desk): JobsFile => jobsIn(desk, bytesOfJobs(desk));

export const editContext = (desk: Desk): EditContext => ({
  ...hermesClock(desk.home.path, desk.now()),
  homePath: desk.home.path,
});

export function saveDefinition(desk: Desk, definition: JobDefinition): string {
  const files = Object.entries(definitionFiles(definition));
  return saveSnapshot(desk, new Map(files.map(([name, text]) => [name, textFile(text, 0o600)])));
}

/** No snapshot has no fields. One that was edited into something else than a definition is refused. */
export function definitionAt(desk: Desk, snapshot: string | null): JobDefinition {
  if (snapshot === null) return {};
  const text = (name: string): string | null => snapshotText(desk, snapshot, name);
  return parseDefinition(text(SETTINGS_FILE) ?? '', text(PROMPT_FILE));
}

export const stampOfJob = (entry: Mapping): string => sha256(JSON.stringify(lastingPart(entry)));

export function captureJob(desk: Desk, entry: Mapping | undefined): CapturedSubject {
  const snapshot = entry ? saveDefinition(desk, definitionOf(entry)) : null;
  return {
    snapshot,
    manifest: readManifest(desk, snapshot),
    stamp: entry ? stampOfJob(entry) : '',
    problems: [],
    leftOut: new Map(),
    modified: 0,
    job: entry && {
      name: cronJobOf(entry)?.name ?? '',
      entry: withoutFreeText(lastingPart(entry)),
    },
  };
}

/** Each job's entry, by its path. Null if there is no telling. */
export function jobEntriesByPath(desk: Desk): Map<string, Mapping> | null {
  try {
    return new Map([...readJobsFile(desk).entries].map(([id, entry]) => [jobPath(id), entry]));
  } catch (error) {
    // Reading the cron jobs reports the cause.
    if (error instanceof Refusal) return null;
    throw error;
  }
}

export function keepEntry({ store }: Desk, { id }: Pick<Subject, 'id'>, entry: Mapping): void {
  store.sql('INSERT OR REPLACE INTO job_entries VALUES (?, ?)').run(id, JSON.stringify(entry));
}

/** A job's entry as it was last seen, without its runs' bookkeeping, its name, its prompt or its addresses. */
export function keptEntry({ store }: Desk, { id, path }: Pick<Subject, 'id' | 'path'>): Mapping {
  const text = store.sql<string>('SELECT entry FROM job_entries WHERE subject_id = ?').pluck().get(id);
  return text ? (JSON.parse(text) as Mapping) : { id: jobIdOf(path) };
}

/** The paths from the home of a job's scripts. Hermes runs none from outside the scripts folder. */
export function scriptsOf(desk: Desk, definition: JobDefinition): string[] {
  const folder = join(desk.home.path, SCRIPTS_FOLDER);
  return scriptsNamed(definition).flatMap((name) => {
    const inside = relative(folder, resolve(folder, name.replace(/^~(?=\/)/, homedir())));
    const parts = inside.split(sep);
    const isOutside = inside === '' || parts[0] === '..' || isAbsolute(inside) || inside.includes('\0');
    return isOutside || isSecretFile(basename(inside)) ? [] : [SCRIPTS_FOLDER, ...parts].join('/');
  });
}
