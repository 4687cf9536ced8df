import { describe, expect, test } from 'vitest';
import { cronJobOf } from './cron.ts';
import { parseJobsFile } from './cron-jobs-file.ts';

const jobsIn = (text: string) => parseJobsFile(text).jobs.map(cronJobOf);

describe('jobs.json is read as Hermes reads it', () => {
  const job = String.raw`{"id": "a1", "prompt": "say \"hi\\\"\n\tthen stop"}`;
  test.each([
    ['a byte order mark', `\uFEFF{"jobs": [${job}]}`],
    ['Windows line endings', `{\r\n"jobs": [${job}]\r\n}\r\n`],
    ['a line break and a tab inside a string', `{"jobs": [${job.replace('\\n\\t', '\n\t')}]}`],
    ['a bare list', `[${job}]`],
    ['jobs keyed by id', `{"jobs": {"a1": ${job.replace('"id": "a1",', '')}}}`],
    ['job_id for id', `[${job.replace('"id"', '"job_id"')}]`],
  ])('%s', (_, text) => {
    expect(jobsIn(text)).toMatchObject([{ id: 'a1', prompt: 'say "hi\\"\n\tthen stop', enabled: true }]);
  });

  test.each(['', '{"jobs": [', '7', '{"jobs": 7}'])('%j is refused', (text) => {
    expect(() => parseJobsFile(text)).toThrow('cron/jobs.json is not a list of jobs');
  });

  test('a field of the wrong kind costs only that field', () => {
    const entry = { id: 'a1', schedule: '15 6 * * *', repeat: null, deliver: null, next_run_at: 'soon' };
    expect(cronJobOf({ ...entry, enabled: 0, skills: 'tides' })).toMatchObject({
      schedule: '15 6 * * *',
      timing: null,
      repeat: { times: null, completed: 0 },
      deliver: 'local',
      next_run_at: null,
      enabled: false,
      skills: ['tides'],
    });
  });

  test('times keep their offset', () => {
    const run_at = '2026-03-01T09:00:00.123456+05:30';
    expect(cronJobOf({ id: 'a1', schedule: { kind: 'once', run_at }, last_run_at: run_at })).toMatchObject({
      timing: { kind: 'once', run_at: Date.UTC(2026, 2, 1, 3, 30, 0, 123) },
      last_run_at: Date.UTC(2026, 2, 1, 3, 30, 0, 123),
    });
  });
});
