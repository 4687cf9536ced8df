import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, sh } from '../../e2e/support/episode.ts';
import { stepFailure } from './step-failure.ts';

test.each([
  ['make', 'compiling\nmain.c: error: expected ;\nstopped', 2, 'error', 'main.c: error: expected ;'],
  ['curl -f localhost/x', 'curl: (7) Failed to connect', 7, 'error', 'curl: (7) Failed to connect'],
  ['git push', 'rejected', 1, 'error', 'rejected'],
  [
    'grep x notes',
    'grep: notes: No such file or directory',
    2,
    'error',
    'grep: notes: No such file or directory',
  ],
  ['./sync', '', 3, 'error', 'exit code 3'],
  ['./sync', '[Command timed out after 2s]', 124, 'timeout', 'timed out'],
  [
    'python3 job.py | tail',
    'Traceback (most recent call last):\n  File "job.py"\nKeyError: \'id\'',
    0,
    'hidden',
    "KeyError: 'id'",
  ],
  [
    'cat gone | wc -l',
    'cat: gone: No such file or directory\n0',
    0,
    'hidden',
    'cat: gone: No such file or directory',
  ],
  ['curl -s localhost/send', '{"ok": false, "error": "invalid_auth"}', 0, 'hidden', 'invalid_auth'],
  ['./upload || true', 'upload failed: disk quota', 0, 'hidden', 'upload failed: disk quota'],
  [
    'pytest | tee out.log',
    '=== 2 failed, 9 passed in 1s ===',
    0,
    'hidden',
    '=== 2 failed, 9 passed in 1s ===',
  ],
])('`%s` printing %j with exit %i has failed', (command, output, exit, kind, message) => {
  expect(stepFailure(sh(command, output, exit))).toEqual({ kind, message });
});

test.each([
  ['grep -r TODO src', '', 1],
  ['cd app && ps aux | grep worker', '', 1],
  ['diff a b', '< one\n> two', 1],
  ['git diff --exit-code', '+ new', 1],
  ['systemctl is-active web', 'inactive', 3],
  ['find / -name x', "find: '/root': Permission denied\n/srv/x", 1],
  ['grep ERROR app.log', 'ERROR: disk full', 0],
  ['docker logs web', 'Traceback (most recent call last):\nValueError: x', 0],
  ['./build', 'built 3 pages, 0 errors', 0],
  ['./sync', 'error: busy, retrying\nsync succeeded', 0],
  ['./count', '{"errors": 12, "top": "TimeoutError"}', 0],
  ['./sync', '[Command interrupted]', 130],
])('`%s` printing %j with exit %i has not', (command, output, exit) => {
  expect(stepFailure(sh(command, output, exit))).toBeNull();
});

test('other tools fail by what they declare, and a fetched record may have a status of its own', () => {
  expect(stepFailure(call('patch', {}, { success: false, error: 'No match' }))?.message).toBe('No match');
  expect(stepFailure(call('get_payment', {}, { id: 7, status: 'failed' }))).toBeNull();
  expect(stepFailure(call('terminal', {}, { exit_code: -1, error: 'BLOCKED: User denied' }))).toBeNull();
});

test('any command and output give a short message or none', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary' }),
      fc.oneof(fc.json(), fc.string()),
      fc.nat(3),
      (command, output, exit) => {
        expect(stepFailure(sh(command, output, exit))?.message.length ?? 0).toBeLessThanOrEqual(200);
      },
    ),
  );
});
