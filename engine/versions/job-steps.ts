import { basename, dirname, join } from 'node:path';
import { editedEntry, jobsFileText, restoredEntry } from '../hermes/cron-edits.ts';
import { cronJobOf } from '../hermes/cron.ts';
import { JOBS_FILE } from '../hermes/cron-jobs-file.ts';
import type { Desk } from '../store/desk.ts';
import { textToEdit } from '../text/decode.ts';
import { definitionAt, editContext, jobIdOf, keptEntry, readJobsFile } from './jobs.ts';
import type { Planned } from './plan.ts';
import { sha256 } from './snapshots.ts';
import { realPath } from './target.ts';

/**
 * The one step that writes every planned job into the file as it is now. The caller holds Hermes's lock.
 * The file quotes errors unmasked, so its bytes are in the journal while the write lasts, and in no snapshot.
 */
export function jobSteps(desk: Desk, plans: Planned[]): Planned['steps'] {
  const planned = plans.filter(({ kind, change }) => kind === 'job' && change.next !== change.base);
  if (planned.length === 0) return [];
  const { bytes, document, entries } = readJobsFile(desk);
  const was = textToEdit(bytes, JOBS_FILE);
  const context = editContext(desk);
  let { jobs } = document;
  for (const { path, subject, change } of planned) {
    const [id, wanted] = [jobIdOf(path), definitionAt(desk, change.next)];
    const entry = entries.get(id);
    if (change.next === null) jobs = jobs.filter((one) => cronJobOf(one)?.id !== id);
    else if (entry) jobs = jobs.with(jobs.indexOf(entry), editedEntry(entry, wanted, context));
    else jobs = [...jobs, restoredEntry(subject ? keptEntry(desk, subject) : { id }, wanted, context)];
  }
  const after = Buffer.from(jobsFileText({ ...document, jobs }, was, context));
  const file = realPath(join(desk.home.path, JOBS_FILE));
  const entryOf = (held: Buffer) => ({ blob: sha256(held), mode: 0o600 });
  return [
    {
      root: dirname(file),
      path: basename(file),
      before: bytes ? entryOf(bytes) : undefined,
      after: entryOf(after),
      splices: [[0, bytes?.toString('latin1') ?? '', after.toString('latin1')]],
    },
  ];
}
