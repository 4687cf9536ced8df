import type { Incident } from './job.ts';
import { links } from './links.ts';
import { plural } from './words.ts';

/** Whom an incident concerns, in a few words. */
export function incidentSubject({ job_names: names }: Incident): string {
  return names.length > 2 ? plural(names.length, 'job') : names.join(' and ') || 'Chats';
}

export function incidentLink({ jobs: [job, other] }: Incident): string {
  return job && !other ? links.cronJob(job) : links.incidents;
}
