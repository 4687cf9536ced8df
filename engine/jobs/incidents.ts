import type { Incident, IncidentKind } from '../../shared/job.ts';
import { dayOf, momentOf } from '../../shared/time.ts';
import { plural } from '../../shared/words.ts';
import { timeOf } from '../confidence/use.ts';
import { errorPattern } from '../outcomes/error-pattern.ts';
import { shortHash } from '../text/short-hash.ts';
import type { Stretch } from './stretches.ts';

/** The stretches of one incident, in the order in which they opened. */
export type IncidentGroup = [Stretch, ...Stretch[]];

/** Says whether a model answered anyone between two times. */
export type ModelAnswered = (model: string, after: number, before: number) => boolean;

const NEVER = Number.POSITIVE_INFINITY;

/** Whether neither had a good run once the other was in trouble. */
const beganTogether = (a: Stretch, b: Stretch): boolean =>
  Math.max(a.after ?? 0, b.after ?? 0) <= Math.min(a.opened, b.opened);

/** A daily job's stretch lasts until its next run, long after the model is back: a later outage is another. */
function isOneOutage(a: Stretch, b: Stretch, answered: ModelAnswered): boolean {
  const later = a.from > b.from ? a : b;
  if (later.model !== null && answered(later.model, Math.min(a.opened, b.opened), later.from)) return false;
  if (a.model !== null && a.model === b.model) return true;
  const [one, other] = [a, b].map(({ first_cause }) => first_cause && errorPattern(first_cause, ''));
  return !(one && other && one !== other) && beganTogether(a, b);
}

function isOneTrouble(a: Stretch, b: Stretch, answered: ModelAnswered): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === 'no_reply') return isOneOutage(a, b, answered);
  if (a.first_cause === null || a.first_cause !== b.first_cause) return false;
  return a.kind === 'undelivered' || a.kind === 'not_running' || beganTogether(a, b);
}

/**
 * Gathers the stretches that have one cause. Each may join only what is open when it opens, and groups never merge,
 * so as history grows an incident keeps its id, and one that has closed stays closed.
 */
export function grouped(stretches: readonly Stretch[], answered: ModelAnswered): IncidentGroup[] {
  const groups: IncidentGroup[] = [];
  let open: { stretch: Stretch; group: IncidentGroup }[] = [];
  for (const stretch of stretches.toSorted((a, b) => a.opened - b.opened || (a.job < b.job ? -1 : 1))) {
    open = open.filter((member) => (member.stretch.to ?? NEVER) > stretch.opened);
    const fits = open.filter((member) => isOneTrouble(member.stretch, stretch, answered));
    const known = (fits.find((member) => member.stretch.model === stretch.model) ?? fits[0])?.group;
    const group = known ?? [stretch];
    if (known) known.push(stretch);
    else groups.push(group);
    open.push({ stretch, group });
  }
  return groups;
}

const WHAT_HAPPENED: Record<IncidentKind, [open: string, closed: string]> = {
  error: ['failed', 'failed'],
  script_error: ['had a script error', 'had a script error'],
  skill_missing: ['run without a skill', 'ran without a skill'],
  no_reply: ['had no answer from the model', 'had no answer from the model'],
  blocked: ['been blocked', 'was blocked'],
  idle: ['skipped the work', 'skipped the work'],
  undelivered: ['failed to deliver', 'failed to deliver'],
  not_running: ['been overdue', 'did not run'],
};

const NO_CAUSE: Partial<Record<IncidentKind, string>> = {
  no_reply: 'The model did not answer, and Hermes kept no reason',
  idle: 'The model answered without calling any tool, where it always did',
};

export const incidentCause = ({ kind, cause }: Pick<Stretch, 'kind' | 'cause'>): string =>
  cause ?? NO_CAUSE[kind] ?? 'Hermes kept no reason';

/** What follows "has": "failed in 9 runs since 3 Dec 2026, 07:00". */
export function troubleSince({ kind, runs, from }: Pick<Stretch, 'kind' | 'runs' | 'from'>): string {
  return `${WHAT_HAPPENED[kind][0]}${runs > 0 ? ` in ${plural(runs, 'run')}` : ''} since ${momentOf(from)}`;
}

function summaryOf(names: string[], whole: Pick<Stretch, 'kind' | 'runs' | 'from' | 'to' | 'cause'>): string {
  const { kind, runs, from, to } = whole;
  const several = names.length > 1;
  const who = names.length > 2 ? plural(names.length, 'job') : names.join(' and ');
  const why = incidentCause(whole).replace(/(?<![.!?…。])$/, '.');
  if (to === null) return `${who} ${several ? 'have' : 'has'} ${troubleSince(whole)}: ${why}`;
  const what = several ? WHAT_HAPPENED[kind][1].replace(/^was/, 'were') : WHAT_HAPPENED[kind][1];
  const days = dayOf(from) === dayOf(to) ? `on ${dayOf(from)}` : `from ${dayOf(from)} to ${dayOf(to)}`;
  return `${who} ${what}${runs > 0 ? ` in ${plural(runs, 'run')}` : ''} ${days}: ${why}`;
}

const jobsOf = (stretches: Stretch[]): string[] => [...new Set(stretches.map(({ job }) => job))];

function wholeOf(stretches: Stretch[], kind: IncidentKind) {
  const latestFirst = stretches.toSorted((a, b) => b.last - a.last);
  const ends = stretches.map(({ to }) => to ?? NEVER);
  return {
    kind,
    from: stretches.reduce((least, { from }) => Math.min(least, from), NEVER),
    to: ends.includes(NEVER) ? null : ends.reduce((a, b) => Math.max(a, b)),
    runs: stretches.reduce((sum, { runs }) => sum + runs, 0),
    cause: latestFirst.find(({ cause }) => cause)?.cause ?? null,
    episode_id: latestFirst.find(({ episode_id }) => episode_id)?.episode_id ?? null,
  };
}

export function incidentOf(group: IncidentGroup, nameOf: (job: string) => string, chats: number): Incident {
  const [{ kind, job, from }] = group;
  const whole = wholeOf(group, kind);
  const open = group.filter(({ to }) => to === null);
  const told = open.length > 0 ? open : group;
  return {
    id: shortHash(`${kind}:${job}:${from}`),
    kind,
    jobs: jobsOf(group),
    job_names: jobsOf(group).map(nameOf),
    open_jobs: jobsOf(open),
    from: timeOf(whole.from),
    to: whole.to === null ? null : timeOf(whole.to),
    runs: whole.runs,
    chats,
    cause: incidentCause(whole),
    summary: summaryOf(jobsOf(told).map(nameOf), { ...wholeOf(told, kind), cause: whole.cause }),
    episode_id: whole.episode_id,
  };
}
