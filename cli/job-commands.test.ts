import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { command, commandJson } from '../e2e/support/command.ts';
import { put } from '../e2e/support/files.ts';
import { scratchHome } from '../e2e/support/homes.ts';
import { jobEntry } from '../e2e/support/job-entry.ts';

function withJob() {
  const scratch = scratchHome();
  onTestFinished(scratch.remove);
  const save = (text: string) => put(scratch.home, 'cron/jobs.json', text);
  save(JSON.stringify({ jobs: [jobEntry('a', { enabled: false, state: 'paused' })] }));
  return { ...scratch, save };
}

test('check fails while the jobs are damaged or missing, and passes once they are restored', () => {
  const made = withJob();
  expect(command(made, 'check').status).toBe(0);
  made.save('{"jobs": [{"id"');
  expect(command(made, 'check').status).toBe(1);
  expect(commandJson(made, 'job', 'restore')).toMatchObject({ restored: ['Job a'] });
  expect(command(made, 'check').status).toBe(0);
  made.save('{"jobs": []}');
  expect(command(made, 'check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('went missing'),
  });
});

test.skipIf(process.platform === 'win32')('messages are switched on, and tested at the same target', () => {
  const made = withJob();
  const hermes = join(made.root, 'hermes');
  writeFileSync(hermes, `#!/bin/sh\nprintf '{\\n"success": true\\n}\\n'`, { mode: 0o755 });
  vi.stubEnv('REFLEX_DESK_HERMES', hermes);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(command(made, 'messages', 'on', 'telegram').stdout).toContain('goes to telegram');
  expect(commandJson(made, 'messages', 'test')).toEqual({ target: 'telegram' });
});
