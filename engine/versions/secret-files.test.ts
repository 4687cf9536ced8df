import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { putFile } from '../../e2e/support/staged-files.ts';
import { filesHolding } from '../../e2e/support/stored-bytes.ts';
import { isSecretFile } from '../text/secret-files.ts';
import { inverse, spliced, splicesBetween } from '../text/splices.ts';
import { recordChanges } from './changes.ts';
import { rollback } from './rollback.ts';
import { findSubject } from './subjects.ts';
import { writeHome } from './write.ts';

const KEY = 'zq7-lm2-xv9-rt4';
const skill = (body: string): string => `---\nname: demo\ndescription: Demo.\n---\n${body}\n`;

test('files of secrets are known by their names, and their specimens and neighbours are not', () => {
  const secret =
    '.env a/.env.local prod.env .envrc .netrc credentials.json google_token.json client_secret_1.json id_rsa tls.key';
  const plain =
    '.env.example env.sh environment.yaml id_rsa.pub ca.pem tokens.json secrets.md token.py reflexes/secrets.yaml evals/token.yaml';
  expect(secret.split(' ').filter((path) => !isSecretFile(path))).toEqual([]);
  expect(plain.split(' ').filter(isSecretFile)).toEqual([]);
});

test("a skill's .env is not kept, makes no version, and is left as it is by a rollback", () => {
  const { desk, home } = testDesk();
  putFile(home, 'skills/demo/SKILL.md', skill('one'));
  putFile(home, 'skills/demo/.env', `KEY=${KEY}-old\n`);
  putFile(home, 'skills/demo/evals/.env', `KEY=${KEY}-test\n`);
  recordChanges(desk);
  putFile(home, 'skills/demo/.env', `KEY=${KEY}-new\n`);
  recordChanges(desk);
  expect(findSubject(desk, 'demo').version).toBe(1);
  putFile(home, 'skills/demo/SKILL.md', skill('two'));
  rollback(desk, OPERATOR, findSubject(desk, 'demo'), { reason: 'back' });
  expect(readFileSync(join(home, 'skills/demo/SKILL.md'), 'utf8')).toBe(skill('one'));
  expect(readFileSync(join(home, 'skills/demo/.env'), 'utf8')).toBe(`KEY=${KEY}-new\n`);
  expect(filesHolding(desk.dir, KEY)).toEqual([]);
});

test('a restore names the .env that it cannot bring back, though that came after the last version', () => {
  const { desk, home } = testDesk();
  putFile(home, 'skills/demo/SKILL.md', skill('one'));
  recordChanges(desk);
  putFile(home, 'skills/demo/.env', `KEY=${KEY}\n`);
  recordChanges(desk);
  rmSync(join(home, 'skills/demo'), { recursive: true });
  recordChanges(desk);
  const restored = rollback(desk, OPERATOR, findSubject(desk, 'demo'), { reason: 'back' });
  expect(JSON.stringify(restored)).toContain('demo/.env has no copy, and cannot be restored');
});

test.each([`model:\r\n  api_key: ${KEY}`, `{"model": {"api_key": "${KEY}"}}\n`])(
  'the desk edits the config.yaml %j, and undoes that, without keeping its key',
  async (config) => {
    const { desk, home, api } = testDesk();
    putFile(home, 'config.yaml', config);
    await api.plugin.install();
    await api.plugin.uninstall();
    expect(readFileSync(join(home, 'config.yaml'), 'utf8')).toBe(config);
    await api.inbox.switchGuard({ on: true });
    expect(filesHolding(desk.dir, KEY)).toEqual([]);
  },
);

test('an edit of config.yaml that cannot be committed is taken back, and one from stale bytes is refused', () => {
  const { desk, home } = testDesk();
  const file = join(home, 'config.yaml');
  const edit = (before: string | null, alsoCommit?: () => void) => () =>
    writeHome(desk, OPERATOR, {
      changes: [],
      config: { before: before === null ? null : Buffer.from(before), after: Buffer.from('a: 2\nb: 3\n') },
      ...{ origin: 'guard', action: 'edit_config', subject: 'guard', reason: '', alsoCommit },
    });
  const fail = (): void => {
    throw new Error('no');
  };
  expect(edit(null, fail)).toThrow('no');
  expect(existsSync(file)).toBe(false);
  putFile(home, 'config.yaml', 'a: 1\n');
  const { mode } = statSync(file);
  expect(edit('a: 1\n', fail)).toThrow('no');
  expect(edit('a: 0\n')).toThrow('changed by something else');
  expect([readFileSync(file, 'utf8'), statSync(file).mode]).toEqual(['a: 1\n', mode]);
});

test('splices turn any bytes into any others, and back', () => {
  const bytes = fc
    .uint8Array({ maxLength: 30 })
    .map((array) => Buffer.from(array.map((byte) => byte & 0x8b)));
  fc.assert(
    fc.property(bytes, bytes, (before, after) => {
      const splices = splicesBetween(before, after);
      expect([spliced(before, splices), spliced(after, inverse(splices))]).toEqual([after, before]);
    }),
  );
});
