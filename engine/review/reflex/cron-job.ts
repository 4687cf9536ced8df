import { posix } from 'node:path';
import { Refusal } from '../../../shared/reason.ts';
import { JOBS_FILE, JobSettings, withPausedJob } from '../../hermes/cron-jobs-file.ts';
import { withJobsLock } from '../../hermes/file-lock.ts';
import { SCRIPTS_FOLDER } from '../../hermes/layout.ts';
import type { Desk } from '../../store/desk.ts';
import type { FileSetChange } from '../../versions/plan.ts';
import { fileTree, saveSnapshot, snapshotText, snapshotToEdit } from '../../versions/snapshots.ts';
import { snapshotOnDisk } from '../../versions/write.ts';
import type { Item } from '../items.ts';

const MARK = 'Paused cron job: ';

/** Hermes rewrites its jobs file at every run, so the job under review is a line of the script, not a diff of that file. */
export function jobHeader(settings: JobSettings): string {
  return `${MARK}${JSON.stringify(settings)}`;
}

function settingsIn(script: string, path: string): JobSettings | null {
  const line = script.split(/\r?\n/, 3).find((each) => each.startsWith(`# ${MARK}`));
  try {
    return line ? JobSettings.parse(JSON.parse(line.slice(MARK.length + 2))) : null;
  } catch {
    throw new Refusal(
      'bad_schedule',
      `${path}: the line "${MARK}…" no longer describes a job. Undo that edit, or export again.`,
    );
  }
}

function jobOf(desk: Desk, { changes }: Item): { script: string; settings: JobSettings } | null {
  const script = changes.find(({ kind, path }) => kind === 'file' && path.startsWith(`${SCRIPTS_FOLDER}/`));
  const settings = script && settingsIn(snapshotText(desk, script.next) ?? '', script.path);
  return settings ? { script: posix.basename(script.path), settings } : null;
}

/** Keeps Hermes from rewriting its jobs while an approval adds one. */
export function holdingJobs(desk: Desk, item: Item, write: () => void): void {
  if (jobOf(desk, item)) withJobsLock(desk.home.path, write);
  else write();
}

/** What approving an exported cron script adds to its write: the job that runs it, paused. */
export function cronJobChanges(desk: Desk, item: Item): FileSetChange[] {
  const job = jobOf(desk, item);
  if (!job) return [];
  const target = { kind: 'file', path: JOBS_FILE } as const;
  const base = snapshotOnDisk(desk, target);
  const text = withPausedJob(snapshotToEdit(desk, base), job.script, job.settings, desk.now());
  return text === null
    ? []
    : [{ ...target, base, next: saveSnapshot(desk, fileTree(posix.basename(JOBS_FILE), text, 0o600)) }];
}
