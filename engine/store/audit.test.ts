import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { audit, verifyAudit } from './audit.ts';

function logOfThree(): ReturnType<typeof testDesk> {
  const made = testDesk();
  audit(made.desk, OPERATOR, {
    action: 'approve',
    subject: 'brief',
    reason: '=HYPERLINK("x")',
    detail: { skill: 'morning' },
  });
  audit(made.desk, OPERATOR, { action: 'rollback', subject: 'morning', reason: '100% worse' });
  audit(made.desk, OPERATOR, { action: 'reject', subject: 'other', reason: 'No' });
  return made;
}

test('the log cannot be edited or shortened', () => {
  const { db } = logOfThree().desk.store;
  expect(() => db.exec("UPDATE audit SET reason = ''")).toThrow('append-only');
  expect(() => db.exec('DELETE FROM audit')).toThrow('append-only');
});

test.each([
  ["UPDATE audit SET actor = 'someone' WHERE seq = 2", 2],
  ["UPDATE audit SET detail = '{}' WHERE seq = 1", 1],
  ['DELETE FROM audit WHERE seq = 2', 2],
  ['DELETE FROM audit WHERE seq = 3', 3],
  ['DELETE FROM audit', 1],
])('after "%s" the chain is broken at entry %i, and later entries do not repair it', (sql, entry) => {
  const { desk } = logOfThree();
  expect(verifyAudit(desk)).toMatchObject({ ok: true, entries: 3 });
  desk.store.db.exec(`DROP TRIGGER audit_is_not_edited; DROP TRIGGER audit_is_not_deleted; ${sql}`);
  expect(verifyAudit(desk)).toMatchObject({ ok: false, broken_at: entry });
  audit(desk, OPERATOR, { action: 'approve', subject: 'later', reason: '' });
  expect(verifyAudit(desk)).toMatchObject({ ok: false, broken_at: entry });
});

test('any text keeps the chain whole', () => {
  const { desk } = testDesk();
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('\0', '\ud83d', '😀', '"', '\n', 'a') }), (text) => {
      audit(desk, OPERATOR, { action: 'reject', subject: text, reason: text, detail: { text } });
      expect(verifyAudit(desk).ok).toBe(true);
    }),
    { numRuns: 25 },
  );
});

test("a skill's log includes its reflexes, and a search is plain text", async () => {
  const { api } = logOfThree();
  expect((await api.versions.audit({ subject: 'morning' })).map(({ seq }) => seq)).toEqual([2, 1]);
  expect((await api.versions.audit({ search: '%' })).map(({ seq }) => seq)).toEqual([2]);
});

test('a CSV export holds no formula, and a JSON Lines export is exact', async () => {
  const { api } = logOfThree();
  expect((await api.versions.exportAudit({ format: 'csv' })).text).toContain(`"'=HYPERLINK(""x"")"`);
  const { text } = await api.versions.exportAudit({ format: 'jsonl' });
  expect(
    text
      .trimEnd()
      .split('\n')
      .map((line): unknown => JSON.parse(line)),
  ).toEqual((await api.versions.audit({})).reverse());
});
