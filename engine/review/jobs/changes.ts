import type { Finding } from '../../../shared/proposal.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { Subject } from '../../../shared/version.ts';
import { capitalised, plural } from '../../../shared/words.ts';
import {
  changedFields,
  checkDefinition,
  type JobDefinition,
  type JobField,
  PROMPT_FILE,
  SETTINGS_FILE,
  withChangedFields,
} from '../../hermes/cron-definition.ts';
import { editedEntry, restoredEntry } from '../../hermes/cron-edits.ts';
import { firstRuns, scheduleText, storedSchedule } from '../../hermes/cron-schedule-text.ts';
import type { Desk } from '../../store/desk.ts';
import { readManifest } from '../../versions/snapshots.ts';
import {
  definitionAt,
  editContext,
  jobIdOf,
  keptEntry,
  saveDefinition,
  scriptsOf,
} from '../../versions/jobs.ts';
import { getSubject, listSubjects } from '../../versions/subjects.ts';
import { type Change, expected, type Item } from '../items.ts';

export const isOfJob = ({ kind }: Pick<Change, 'kind'>): boolean => kind === 'job' || kind === 'script';

/** The jobs that a proposal changes, and those that run a script that it changes, by Hermes's ids. */
export function jobsTouched(desk: Desk, { kind, changes }: Item): { id: string; name: string }[] {
  if (kind !== 'job') return [];
  const paths = new Set(changes.map(({ path }) => path));
  const runsOne = (job: Subject): boolean =>
    job.present && scriptsOf(desk, keptEntry(desk, job)).some((path) => paths.has(path));
  return listSubjects(desk, 'job')
    .filter((job) => paths.has(job.path) || runsOne(job))
    .map(({ path, name }) => ({ id: jobIdOf(path), name }));
}

function orRefusal<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** A new schedule in the words that it will be read back in. */
export function withPlainSchedule(desk: Desk, before: JobDefinition, after: JobDefinition): JobDefinition {
  if (typeof after.schedule !== 'string' || after.schedule === before.schedule) return after;
  return { ...after, schedule: scheduleText(storedSchedule(after.schedule, editContext(desk))) };
}

/** A job's files as the operator typed them, in the form that they will be read back in. What is no definition stays, and blocks. */
export function tidied(desk: Desk, change: Change): Change {
  const stranger = [...readManifest(desk, change.next).keys()].find(
    (file) => file !== SETTINGS_FILE && file !== PROMPT_FILE,
  );
  if (stranger)
    throw new Refusal('no_file', `A job has no ${stranger}, only ${SETTINGS_FILE} and ${PROMPT_FILE}.`);
  const next = orRefusal(() =>
    saveDefinition(
      desk,
      withPlainSchedule(desk, definitionAt(desk, change.base), definitionAt(desk, change.next)),
    ),
  );
  return next instanceof Refusal ? change : { ...change, next };
}

/** `onto` with the fields that changed from `before` to `after`. Undefined if one of them is no definition. */
export function mergedByField(
  desk: Desk,
  ...snapshots: [onto: string | null, before: string | null, after: string | null]
): string | undefined {
  const merged = orRefusal(() => {
    const [onto = {}, before = {}, after = {}] = snapshots.map((one) => definitionAt(desk, one));
    return saveDefinition(desk, withChangedFields(onto, before, after));
  });
  return merged instanceof Refusal ? undefined : merged;
}

/** Whether two edits to one job have no field in common. */
export function touchOtherFields(desk: Desk, base: string | null, ours: string, theirs: string): boolean {
  const fieldsOf = (next: string): JobField[] =>
    changedFields(definitionAt(desk, base), definitionAt(desk, next));
  return orRefusal(() => !fieldsOf(ours).some((field) => fieldsOf(theirs).includes(field))) === true;
}

/** Refuses what could not be written, or would leave a job that cannot run. */
export function checkJobChange(desk: Desk, change: Change): void {
  const [before, after] = [definitionAt(desk, expected(change)), definitionAt(desk, change.next)];
  if (expected(change) === null || change.subject_id === null) return;
  const context = editContext(desk);
  checkDefinition(before, after);
  if (after.schedule !== before.schedule) firstRuns(String(after.schedule), context);
  editedEntry(keptEntry(desk, { id: change.subject_id, path: change.path }), after, context);
}

/** What to know before a removed job is brought back. */
function warningsOnRestoring(desk: Desk, job: Subject, snapshot: string): string[] {
  const entry = restoredEntry(keptEntry(desk, job), definitionAt(desk, snapshot), editContext(desk));
  if (entry.state === 'completed')
    return [`The time for ${job.name} has passed, so it would be restored as finished, and not run.`];
  const hasTwin = listSubjects(desk, 'job').some(
    ({ id, name, present }) => present && name === job.name && id !== job.id,
  );
  return hasTwin ? [`Another job is now called ${job.name}. If you restore this one, both will run.`] : [];
}

export function jobFindings(desk: Desk, item: Item, change: Change, prefix: string): Finding[] {
  const { kind, subject_id: id, base, next } = change;
  if (kind !== 'job' || id === null) return [];
  if (item.form === 'unreviewed' && base !== null && next === null)
    return warningsOnRestoring(desk, getSubject(desk, id), base).map((detail) => ({
      check: 'format',
      blocks: false,
      detail,
    }));
  const fault = next !== null && next !== expected(change) && orRefusal(() => checkJobChange(desk, change));
  return fault
    ? [{ check: 'format', blocks: true, path: prefix + SETTINGS_FILE, detail: fault.message }]
    : [];
}

function wordsFor(
  field: JobField,
  before: JobDefinition,
  after: JobDefinition,
): [toDo: string, done: string] {
  const value = after[field];
  if (field === 'paused') return value ? ['pause', 'paused'] : ['resume', 'resumed'];
  if (field === 'schedule') return [`reschedule to ${String(value)}`, 'rescheduled'];
  if (field === 'prompt') return ['edit the prompt', 'prompt changed'];
  if (field === 'name') return ['rename', 'renamed'];
  if (field === 'model' || field === 'provider')
    return [
      typeof value === 'string' ? `use the ${field} ${value}` : `use the default ${field}`,
      `${field} changed`,
    ];
  const [had = [], has = []] = [before.skills, after.skills] as (string[] | undefined)[];
  const dropped = had.filter((skill) => !has.includes(skill));
  return field === 'skills' && dropped.length > 0 && has.length + dropped.length === had.length
    ? [`drop ${dropped.join(', ')}`, `${dropped.length > 1 ? 'skills' : 'skill'} dropped`]
    : [`change ${field}`, `${field} changed`];
}

/** Such as "Pause, edit the prompt" or, once done, "Paused, prompt changed". */
export function editInWords(before: JobDefinition, after: JobDefinition, when: 'to do' | 'done'): string {
  const words = changedFields(before, after).map((field) => wordsFor(field, before, after));
  return capitalised(words.map(([toDo, done]) => (when === 'done' ? done : toDo)).join(', '));
}

/** The subject and summary of changes to jobs and their scripts that went live without review. */
export function describeJobChanges(desk: Desk, changes: Change[]): Pick<Item, 'subject' | 'summary'> {
  const [only, other] = changes;
  if (only && !other) {
    const { kind, name, base, live = only.next } = only;
    const what =
      kind === 'script'
        ? `Script ${live === null ? 'deleted' : 'edited'}`
        : live === null
          ? 'Job removed'
          : editInWords(definitionAt(desk, base), definitionAt(desk, live), 'done');
    return { subject: name, summary: `${what} without review` };
  }
  const counts = (some: Change[]): string =>
    (['job', 'script'] as const)
      .flatMap((kind) => {
        const { length } = some.filter((change) => change.kind === kind);
        return length > 0 ? plural(length, kind) : [];
      })
      .join(' and ');
  const [gone, edited] = [true, false].map((wanted) =>
    counts(changes.filter(({ next }) => (next === null) === wanted)),
  );
  const what = [gone && `${gone} removed`, edited && `${edited} edited`].filter(Boolean).join(', ');
  return { subject: counts(changes), summary: `${what} without review` };
}
