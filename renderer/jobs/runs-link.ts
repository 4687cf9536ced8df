import { addDays } from 'date-fns/addDays';
import { parseISO } from 'date-fns/parseISO';
import type { RunsQuery } from '../../shared/contract/jobs.ts';
import { links } from '../../shared/links.ts';

export type RunsFilter = Partial<Pick<RunsQuery, 'show' | 'since' | 'until'>>;

export function runsLink(job: string, filter: RunsFilter = {}): string {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return `${links.cronJob(job)}?${new URLSearchParams([['tab', 'runs'], ...given])}`;
}

/** From one local midnight to the next, given "2026-12-03". */
export function wholeDay(day: string): { since: string; until: string } {
  return { since: parseISO(day).toISOString(), until: addDays(parseISO(day), 1).toISOString() };
}
