import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearMatches } from '../../e2e/support/near-matches.ts';
import { ASSIGNMENT, ASSIGNMENT_CUES, findSecrets, MASK, maskSecrets, RULES } from './secrets.ts';

// Assembled here, so that no scanner takes this file for a leak.
const RANDOM = 'Zq7Lm2Xv9Rt4Bn8Kc3Wd6Yh1Pf5Gs0Ja7UeT';
const TOKENS = ['sk-ant-api03-', 'ghp_', 'xoxb-12-', 'hf_', 'glpat-', 'sk_live_', 'AIza', '123456789:AA'].map(
  (prefix) => prefix + RANDOM,
);

test.each([
  ...TOKENS.map((token) => ['use @ now', token]),
  ['id @', `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ['export AWS_SECRET_ACCESS_KEY=@ && go', `${RANDOM}/+x`],
  ['DB_PASSWORD="@"', 'correct horse'],
  ['{"api_key": "@", "n": 1}', RANDOM],
  ['{\\"client_secret\\": \\"@\\"}', RANDOM],
  ['password: @', 'hunter2'],
  ['my password is @ by the way', 'hunter2'],
  ['login --password @ --yes', 'swordfish'],
  ['postgres://app:@@db.example/x', 'p4ss'],
  ['curl -H "Authorization: Bearer @" x', RANDOM],
  ['curl -u bob:@ x', 'hunter2'],
  ['mysql -u root -p@ shop', 'hunter2'],
  ['https://x.example/?access_token=@&page=2', RANDOM],
  ['a\n@\nb', `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${RANDOM}\n-----END RSA PRIVATE KEY-----`],
])('the secret in %j is masked, and nothing else', (text, secret) => {
  expect(maskSecrets(text.replace('@', secret))).toBe(text.replace('@', MASK));
});

test.each([
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
  'curl -H "Authorization: Bearer $TOKEN" https://x.example:8080/a@b',
  'API_KEY=${API_KEY} password=<yours> token = os.environ["T"]',
  'input_tokens: 123456, max_tokens=4096, next_page_token=a1b2c3d4e5',
  'Error: the password is incorrect; invalid token: expired',
  'pip install scikit-learn task-runner-for-everything-2',
  'PWD=/home/op/work sort_key=created2',
])('%j holds no secret', (text) => {
  expect(findSecrets(text)).toEqual([]);
});

test('a token is masked whatever surrounds it, and masking twice changes nothing', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom(...TOKENS), fc.string(), (before, token, after) => {
      const masked = maskSecrets(`${before} ${token} ${after}`);
      expect(masked).not.toContain(RANDOM);
      expect(maskSecrets(masked)).toBe(masked);
    }),
  );
});

test.each([...RULES, { kind: 'named secret', pattern: ASSIGNMENT, cues: ASSIGNMENT_CUES }])(
  'every match for a $kind holds one of the cues $cues',
  ({ pattern, cues }) => {
    const fold = (text: string): string => (pattern.ignoreCase ? text.toLowerCase() : text);
    const matches = nearMatches(pattern, 200).flatMap((text) => text.match(pattern) ?? []);
    expect(matches.length).toBeGreaterThan(20);
    expect(matches.filter((match) => !cues.some((cue) => fold(match).includes(fold(cue))))).toEqual([]);
  },
);
