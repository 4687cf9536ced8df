import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { withJobsLock } from './file-lock.ts';

const TRY = 'import fcntl, sys; fcntl.flock(open(sys.argv[1], "a+"), fcntl.LOCK_EX | fcntl.LOCK_NB)';

it.skipIf(process.platform === 'win32')(
  'Hermes cannot take its jobs lock during the write, and can after it',
  () => {
    const { home } = testDesk();
    const canLock = (): boolean =>
      spawnSync('python3', ['-c', TRY, join(home, 'cron/.jobs.lock')]).status === 0;
    expect(withJobsLock(home, canLock)).toBe(false);
    expect(canLock()).toBe(true);
  },
);
