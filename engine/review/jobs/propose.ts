import type { Actor } from '../../../shared/actor.ts';
import type { EditableJob, JobEdit } from '../../../shared/job-edit.ts';
import type { Proposal } from '../../../shared/proposal.ts';
import { Refusal } from '../../../shared/reason.ts';
import type { Subject } from '../../../shared/version.ts';
import { cronJobOf } from '../../hermes/cron.ts';
import { definitionOf, type JobDefinition, normalised } from '../../hermes/cron-definition.ts';
import { storedSchedule, timingOf } from '../../hermes/cron-schedule-text.ts';
import type { Desk } from '../../store/desk.ts';
import {
  definitionAt,
  editContext,
  jobPath,
  keptEntry,
  readJobsFile,
  saveDefinition,
  scriptsOf,
} from '../../versions/jobs.ts';
import { scanHome } from '../../versions/scan.ts';
import { listSubjects, subjectAt } from '../../versions/subjects.ts';
import { unchanged } from '../changes.ts';
import { addItem, digest, waitingItems } from '../items.ts';
import { withInbox } from '../lock.ts';
import { toProposal } from '../proposals.ts';
import { checkJobChange, editInWords, withPlainSchedule } from './changes.ts';

/** By id or else by name, in any case, as Hermes's commands find one. */
function jobCalled(desk: Desk, idOrName: string): Subject | undefined {
  const byId = subjectAt(desk, jobPath(idOrName));
  if (byId) return byId;
  const named = listSubjects(desk, 'job').filter(({ name }) => name.toLowerCase() === idOrName.toLowerCase());
  const present = named.filter((job) => job.present);
  if (present.length < 2) return present[0] ?? named[0];
  const ids = present.map((job) => cronJobOf(keptEntry(desk, job))?.id).join(' or ');
  throw new Refusal('ambiguous', `More than one job is called "${idOrName}". Say which: ${ids}.`);
}

export function editableJob(desk: Desk, idOrName: string): EditableJob | null {
  const subject = jobCalled(desk, idOrName);
  const entry = subject && keptEntry(desk, subject);
  const job = cronJobOf(entry);
  if (!subject || !entry || !job) return null;
  const definition = subject.present ? definitionAt(desk, subject.snapshot) : definitionOf(entry);
  const scripts = scriptsOf(desk, definition).flatMap((path) => subjectAt(desk, path) ?? []);
  const own = new Set<string | null>([subject, ...scripts].map(({ id }) => id));
  const running = definition.paused ? 'paused' : 'scheduled';
  return {
    subject: subject.id,
    name: subject.name,
    state: subject.present ? (job.state === 'completed' ? 'finished' : running) : 'removed',
    schedule: typeof definition.schedule === 'string' ? definition.schedule : '',
    prompt: typeof definition.prompt === 'string' ? definition.prompt : '',
    model: job.model,
    provider: job.provider,
    skills: job.skills,
    uses_model: !job.no_agent,
    scripts: scripts.map(({ id, name }) => ({ subject: id, name })),
    waiting: waitingItems(desk)
      .filter(({ changes }) => changes.some((change) => own.has(change.subject_id)))
      .map(({ id, summary }) => ({ id, summary })),
  };
}

function withoutSkills({ name }: Subject, { skills = [] }: JobDefinition, dropped: string[]): string[] {
  const had = skills as string[];
  const stranger = dropped.find((skill) => !had.includes(skill));
  if (stranger === undefined) return had.filter((skill) => !dropped.includes(skill));
  const loads = had.length > 0 ? `It loads ${had.join(', ')}.` : 'It loads none.';
  throw new Refusal('no_such_skill', `${name} does not load the skill "${stranger}". ${loads}`);
}

function edited(desk: Desk, job: Subject, before: JobDefinition, edit: JobEdit): JobDefinition {
  const { drop_skills = [], model, provider, schedule = before.schedule } = edit;
  if (before.no_agent && (model || provider || edit.prompt || edit.add_to_prompt))
    throw new Refusal('bad_job', `${job.name} only runs a script, so it uses no prompt and no model.`);
  // A one-shot is counted as one run, which would also end it once it recurs.
  const recursNow =
    edit.schedule !== undefined &&
    timingOf(keptEntry(desk, job).schedule)?.kind === 'once' &&
    storedSchedule(edit.schedule, editContext(desk)).kind !== 'once';
  return normalised({
    ...withPlainSchedule(desk, before, { ...before, schedule }),
    paused: edit.paused ?? before.paused,
    prompt: [edit.prompt ?? before.prompt, edit.add_to_prompt].filter(Boolean).join('\n\n'),
    model: model === undefined ? before.model : model?.trim(),
    provider: provider === undefined ? before.provider : provider?.trim(),
    skills: withoutSkills(job, before, drop_skills),
    repeat: recursNow && before.repeat === 1 ? null : before.repeat,
  });
}

function presentJob(desk: Desk, idOrName: string): Subject {
  readJobsFile(desk);
  scanHome(desk);
  const job = jobCalled(desk, idOrName);
  if (!job) throw new Refusal('no_job', `There is no job "${idOrName}".`, '`reflex-desk jobs` lists them.');
  if (!job.present) throw new Refusal('no_job', `${job.name} has been removed. Restore it first.`);
  return job;
}

/** Puts an edit to a job before the operator. It writes nothing in the home, so anyone may. */
export function proposeJobEdit(desk: Desk, actor: Actor, idOrName: string, edit: JobEdit): Proposal {
  return withInbox(desk, () => {
    const job = presentJob(desk, idOrName);
    const before = definitionAt(desk, job.snapshot);
    const after = edited(desk, job, before, edit);
    const change = { ...unchanged(job), next: saveDefinition(desk, after) };
    if (change.next === change.base) {
      const state = edit.paused === undefined ? 'like that' : edit.paused ? 'paused' : 'running';
      throw new Refusal('no_change', `${job.name} is ${state} already.`);
    }
    checkJobChange(desk, change);
    const same = waitingItems(desk).find(({ changes }) => digest(changes) === digest([change]));
    const summary = editInWords(before, after, 'to do');
    return toProposal(
      desk,
      same ??
        addItem(desk, actor, {
          kind: 'job',
          subject: job.name,
          origin: actor.kind,
          summary,
          changes: [change],
        }),
    );
  });
}
