import { z } from 'zod';
import { type Incident, IncidentKind } from '../../../shared/job.ts';
import { DAY_MS, HOUR_MS, Time } from '../../../shared/time.ts';

/** A job that keeps failing and recovering is said to work again once it has for this long. */
export const STEADY_HOURS = 6;
const STEADY_MS = STEADY_HOURS * HOUR_MS;

/** The last thing that the operator was told of a job. */
const Told = z.object({
  open: z.boolean(),
  incident: z.string(),
  kind: IncidentKind,
  at: Time,
  /** The incident's start while it is open, then its end. What ended by then is no news. */
  through: Time,
  /** It opened within a day of the message before. */
  flapping: z.boolean(),
});
type Told = z.infer<typeof Told>;

/** Kept by job and not by incident: a rebuilt index or a verdict may join, part or move incidents. */
export const Ledger = z.object({
  /** When messages were switched on. */
  since: Time,
  /** By job id; the empty id stands for chats. */
  told: z.record(z.string(), Told),
  /** The inbox items for missing jobs that have been told. */
  losses: z.array(z.string()).default([]),
});
export type Ledger = z.infer<typeof Ledger>;

export interface IncidentChange {
  incident: Incident;
  /** The jobs of the incident that this is news of. */
  jobs: string[];
  flapping: boolean;
}

const subjectsOf = ({ jobs }: Incident): string[] => (jobs.length > 0 ? jobs : ['']);
const stillHit = (incident: Incident): string[] => (incident.jobs.length > 0 ? incident.open_jobs : ['']);
const msOf = (at: Time | null | undefined): number => (at ? Date.parse(at) : 0);

/** What the operator has yet to be told, and the ledger as it stands once they have been. */
export function dueChanges(
  incidents: Incident[],
  ledger: Ledger,
  now: Date,
): { due: IncidentChange[]; next: Ledger } {
  const before = new Map(Object.entries(ledger.told));
  const after = new Map(before);
  const open = incidents.filter(({ to }) => to === null);
  const lastEnded = new Map(
    incidents
      .filter(({ to }) => to !== null)
      .sort((a, b) => msOf(a.to) - msOf(b.to))
      .flatMap((incident) => subjectsOf(incident).map((job) => [job, incident] as const)),
  );
  const toldLately = (job: string): boolean => now.getTime() - msOf(before.get(job)?.at) < DAY_MS;
  const note = (job: string, { id, kind, from, to }: Incident, flapping: boolean): void =>
    void after.set(job, {
      open: !to,
      incident: id,
      kind,
      at: now.toISOString(),
      through: to ?? from,
      flapping,
    });
  const due: IncidentChange[] = [];

  for (const incident of open) {
    const isThisOne = (told: Told | undefined): boolean =>
      told?.open === true &&
      (told.incident === incident.id || (told.kind === incident.kind && told.at >= incident.from));
    const wasOfChats = isThisOne(before.get('')) && !open.some(({ jobs }) => jobs.length === 0);
    if (wasOfChats) after.delete('');
    const isBesideTold = (job: string): boolean => {
      const told = before.get(job);
      const other = open.find(({ id }) => id === told?.incident);
      return other !== undefined && other.from < incident.from;
    };
    const comesBack = (job: string): boolean => toldLately(job) && !isBesideTold(job);
    // A job that is known to be in trouble is news again after a steady stretch, or with a second trouble.
    const untold = stillHit(incident).filter((job) => {
      const told = before.get(job);
      if (isBesideTold(job)) return true;
      const steadyFrom = Math.max(msOf(told?.at), msOf(lastEnded.get(job)?.to));
      return !told?.open || (!isThisOne(told) && msOf(incident.from) - steadyFrom >= STEADY_MS);
    });
    for (const job of untold) note(job, incident, comesBack(job));
    // One more job that meets a known outage is no news.
    const isKnown = subjectsOf(incident).some((job) => isThisOne(before.get(job)) && !isBesideTold(job));
    if (untold.length > 0 && !wasOfChats && !isKnown)
      due.push({ incident, jobs: incident.open_jobs, flapping: untold.every(comesBack) });
  }

  const inTrouble = new Set(open.flatMap(stillHit));
  for (const [job, incident] of lastEnded) {
    const told = before.get(job);
    const endedAgo = now.getTime() - msOf(incident.to);
    if (inTrouble.has(job) || msOf(incident.to) <= msOf(told?.through ?? ledger.since)) continue;
    // It was said to work again while other jobs still kept this incident open.
    if (told && !told.open && told.through > incident.from) continue;
    // One that opened and ended between two looks is told while it is recent.
    if (!told?.open && endedAgo > DAY_MS) continue;
    if ((told?.open ? told.flapping : toldLately(job)) && endedAgo < STEADY_MS) continue;
    note(job, incident, false);
    const change = due.find((each) => each.incident === incident);
    if (change) change.jobs.push(job);
    else due.push({ incident, jobs: [job], flapping: false });
  }
  return { due, next: { ...ledger, told: Object.fromEntries(after) } };
}

/** Nothing that has begun is told, except the end of what is open. */
export function freshLedger(incidents: Incident[], now: Date): Ledger {
  const open = incidents.filter(({ to }) => to === null);
  return dueChanges(open, { since: now.toISOString(), told: {}, losses: [] }, now).next;
}
