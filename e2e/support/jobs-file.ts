import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testDesk } from './desk.ts';
import type { Entry } from './job-entry.ts';
import { putFile } from './staged-files.ts';

/** A desk that has seen a home in Tokyo with these jobs and files, on Friday 6 March 2026 at 21:00 there. */
export async function deskWithJobs(jobs: Entry[], files: Record<string, string> = {}) {
  const { desk, api, home } = testDesk();
  const clock = { now: Date.parse('2026-03-06T12:00:00Z') };
  desk.now = () => new Date(clock.now);
  const put = (path: string, text: string): void => putFile(home, path, text);
  const read = (path = 'cron/jobs.json'): string => readFileSync(join(home, path), 'utf8');
  const save = (entries: Entry[]): void => put('cron/jobs.json', JSON.stringify({ jobs: entries }, null, 2));
  const entries = (): Entry[] => (JSON.parse(read()) as { jobs: Entry[] }).jobs;
  const waiting = async () => {
    await api.app.refresh();
    return api.inbox.list({});
  };
  put('config.yaml', 'timezone: Asia/Tokyo\nmodel:\n  default: petrel\n  provider: openrouter\n');
  for (const [path, text] of Object.entries(files)) put(path, text);
  save(jobs);
  await waiting();
  return {
    ...{ desk, api, home, clock, put, read, save, entries, waiting },
    /** Changes one job's fields on disk, as Hermes would. */
    change: (id: string, fields: Entry): void =>
      save(entries().map((entry) => (entry.id === id ? { ...entry, ...fields } : entry))),
  };
}
