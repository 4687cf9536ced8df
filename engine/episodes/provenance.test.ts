import { createHash } from 'node:crypto';
import { mkdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { call, sh } from '../../e2e/support/episode.ts';
import { put, skillText } from '../../e2e/support/files.ts';
import type { Version } from '../../shared/version.ts';
import { editsSubject } from '../hermes/home-edits.ts';
import { versionsSince } from '../versions/history.ts';
import { scanHome } from '../versions/scan.ts';
import { traceVersions } from './provenance.ts';

const TEXT = skillText('a', 'Changed.');
const [EARLIER, THEN] = ['2026-12-26T01:00:00+00:00', '2026-12-26T03:00:00.250000+00:00'];
const digest = (algorithm: string, text: string): string => createHash(algorithm).update(text).digest('hex');

/** Skill `a` changes overnight, and Hermes leaves these files under skills/. */
function overnight(files: Record<string, unknown>, archive = false): Version | undefined {
  const { desk, home, clock } = testDesk();
  put(home, 'skills/a/SKILL.md', skillText('a'));
  scanHome(desk);
  if (archive) {
    mkdirSync(join(home, 'skills/.archive'));
    renameSync(join(home, 'skills/a'), join(home, 'skills/.archive/a'));
  } else {
    put(home, 'skills/a/SKILL.md', TEXT);
    utimesSync(join(home, 'skills/a/SKILL.md'), 0, new Date(THEN));
  }
  for (const [name, content] of Object.entries(files))
    put(home, `skills/${name}`, typeof content === 'string' ? content : JSON.stringify(content));
  clock.now = new Date('2026-12-26T09:00:00Z');
  scanHome(desk);
  traceVersions(desk);
  return versionsSince(desk, 1)[0];
}

const ledger = (actor: string, text: string, evidence = {}): string =>
  `not json\n${JSON.stringify({ id: 'e1', ts: THEN, actor, action: 'patch', skill: 'a', evidence, after: [{ path: 'SKILL.md', sha256: digest('sha256', text) }] })}\n`;

test.each([
  ['curator', { '.curator_ledger.jsonl': ledger('curator', TEXT) }],
  ['background_review', { '.curator_ledger.jsonl': ledger('curator', TEXT, { session_id: 's' }) }],
  [
    'curator',
    {
      '.curator_ledger.jsonl': ledger('curator', TEXT, { session_id: 's' }),
      '.curator_state': { last_run_at: '2026-12-26T02:50:00+00:00' },
    },
  ],
  ['person', { '.curator_ledger.jsonl': ledger('user', TEXT) }],
  ['disk', { '.curator_ledger.jsonl': ledger('curator', 'other bytes') }],
  ['hub', { '.hub/lock.json': { installed: { a: { identifier: 'org/a', updated_at: THEN } } } }],
  ['bundled', { '.bundled_manifest': `a:${digest('md5', `SKILL.md${TEXT}`)}\n` }],
  ['background_review', { '.usage.json': { a: { created_by: 'agent', created_at: THEN } } }],
  ['agent', { '.usage.json': { a: { last_patched_at: THEN } } }],
  [
    'curator',
    {
      '.usage.json': { a: { last_patched_at: THEN } },
      '.curator_state': { last_run_at: '2026-12-26T02:59:00+00:00', last_run_duration_seconds: 90 },
    },
  ],
  ['disk', { '.usage.json': { a: { last_patched_at: EARLIER }, b: { last_patched_at: THEN } } }],
  ['disk', { '.usage.json': '{"a": ', '.hub/lock.json': [] }],
])('a change is traced to "%s" (%#)', (origin, files) => {
  expect(overnight(files)?.origin).toBe(origin);
});

test("an archiving while the desk was closed is the curator's", () => {
  expect(overnight({ '.usage.json': { a: { archived_at: EARLIER } } }, true)).toMatchObject({
    change: 'archived',
    origin: 'curator',
    reason: expect.stringContaining('skills/.archive/a'),
  });
});

test.each([
  [true, sh("sed -i 's/x/y/' ~/.hermes/skills/web/a/SKILL.md")],
  [true, call('write_file', { path: '/h/skills/web/a/scripts/run.sh' }, { bytes_written: 3 })],
  [true, call('skill_manage', { action: 'patch', name: 'a' }, { success: true })],
  [false, call('skill_manage', { action: 'patch', name: 'a' }, { success: true, pending_id: '1' })],
  [false, call('skill_manage', { action: 'patch', name: 'a' }, { success: false })],
  [false, sh('cat ~/.hermes/skills/web/a/SKILL.md 2>/dev/null')],
  [false, sh('rm -r ~/.hermes/skills/web/a-2')],
])('whether a step changed a skill: %s (%#)', (wanted, step) => {
  const edits = editsSubject(step, { kind: 'skill', name: 'a', path: 'skills/web/a' });
  expect(edits).toBe(wanted);
});
