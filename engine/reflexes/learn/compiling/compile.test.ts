import fc from 'fast-check';
import { expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf, served } from '../../../../e2e/support/mining.ts';
import { requireReflex } from '../../program/file/parse.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { printReflex } from '../../program/file/print.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { quoteFor, quoteWord } from '../../program/shell/quote.ts';
import { play } from '../../program/interpreter.ts';
import { sameCall, splitCall } from './call-parts.ts';
import { draftFromOne } from './from-one.ts';
import { withNewPhrasings } from './new-phrasings.ts';

const word = fc.constantFrom('Kiln', "O'Hara", 'Zoë', 'Müller', 'Ёлка', '東京', 'Vela-Oak', 'Ngata', 'Quist');
const name = fc.oneof(
  fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' ')),
  fc.tuple(word, word).map((words) => words.join(' & ')),
);
const run = fc.record({
  name,
  amount: fc.integer({ min: 100, max: 90_000 }).map((cents) => (cents / 100).toFixed(2)),
  id: fc.integer({ min: 1000, max: 9999 }),
  phrasing: fc.constantFrom('credit N with A', 'Could you give N a credit of A?', 'credit: A, N'),
  quote: fc.constantFrom(quoteWord, (text: string) => `"${quoteFor('double', text)}"`),
  looksFirst: fc.boolean(),
});
const printed = fc.constantFrom(
  (id: string) => `{"account": {"ref": "${id}"}}`,
  (id: string) => `${id},active,EUR`,
  (id: string) => `found account ${id} (active)`,
  (id: string) => id,
);

it('reproduces the episodes that it came from: steps, checks and answer', () => {
  const runs = fc.uniqueArray(run, { minLength: 3, maxLength: 7, selector: (each) => each.name });
  fc.assert(
    fc.property(runs, printed, (all, print) => {
      const episodes = all.map(({ name, amount, id, phrasing, quote, looksFirst }, i) =>
        episode(
          phrasing.replace(/\b[NA]\b/g, (letter) => (letter === 'N' ? name : amount)),
          [
            ...(looksFirst && i < 2 ? [sh('ls', 'ledger')] : []),
            sh(`./ledger account ${quote(name)}`, print(`K-${id}`)),
            sh(`./ledger credit K-${id} --amount=${amount}`, 'credited'),
          ],
          { reply: `Credited ${amount} to ${name} (K-${id}).` },
        ),
      );
      const drafts = draftsOf(episodes);
      expect(drafts).toHaveLength(1);
      const file = requireReflex(printReflex(drafts[0]?.file as never), 'draft');
      for (const { request, steps, reply } of episodes) {
        const values = { ...buildMatcher([{ file }]).match(request, { now: new Date(0) }).fit?.slots };
        const { answer } = play(file, { values }, ({ call, played }) => {
          const recorded = steps.slice(-2)[played.length] as (typeof steps)[number];
          expect(sameCall(splitCall(call), splitCall(recorded))).toBe(true);
          return recorded.result;
        });
        expect(answer).toBe(reply);
      }
    }),
    { numRuns: 60 },
  );
});

const welcome = (who: string, request = `welcome ${who}`) =>
  episode(request, [sh(`./crm welcome "${who}"`, `name=${who}, tier=gold, id=${who.length}`)]);
const welcomes = () => ['Ann Lee', 'Bo', 'Cy Young'].map((who) => welcome(who));

it('learns checks that catch a run which exits with 0 and empty fields', () => {
  const file = draftsOf(welcomes())[0]?.file as ReflexFile;
  const reading = (output: string) =>
    play(file, { values: { [Object.keys(file.slots)[0] ?? '']: 'Di Li Po' } }, () => sh('', output).result)
      .played[0]?.accepted;
  expect([
    reading('name=Di Li Po, tier=gold, id=5'),
    reading(', tier=gold, '),
    reading('name=, tier=gold, id='),
    reading(''),
  ]).toEqual([true, false, false, false]);
});

it('adds new phrasings to an approved file, keeping the operator’s edits and slot names', () => {
  const yamlOf = (episodes: ReturnType<typeof welcomes>) => printReflex(draftsOf(episodes)[0]?.file as never);
  const approved = `# mine\n${yamlOf(welcomes()).replaceAll('{{name}}', '{{guest}}').replace('  name:', '  guest:')}`;
  expect(withNewPhrasings(approved, yamlOf(welcomes()))).toBeNull();
  const next = withNewPhrasings(approved, yamlOf([...welcomes(), welcome('Eve', 'greet Eve warmly')]));
  expect(next).toMatch(/^# mine\n[^]*greet \{\{guest\}\} warmly/);
});

it('adds no phrasing with a second task to a file whose answer would end the turn', () => {
  const file = draftsOf(welcomes())[0]?.file as ReflexFile;
  const more = draftsOf([...welcomes(), welcome('Eve', 'greet Eve and explain the rules')])[0]
    ?.file as ReflexFile;
  const candidate = printReflex({ ...more, answer: 'model' });
  expect(withNewPhrasings(printReflex({ ...file, answer: 'Done.' }), candidate)).toBeNull();
  expect(withNewPhrasings(printReflex({ ...file, answer: 'model' }), candidate)).toContain(
    'explain the rules',
  );
});

it('takes a value from below a table’s heading', () => {
  const runs = ['alpha', 'beta', 'gamma'].map((app, i) =>
    episode(`tail ${app}`, [
      sh(`kubectl get pods -l app=${app}`, `NAME READY\n${app}-7f${i}x 1/1`),
      sh(`kubectl logs ${app}-7f${i}x`, 'log'),
    ]),
  );
  expect(served(draftsOf(runs), 'tail delta')?.[1]).toMatch(/^kubectl logs \{\{\w+\.\w+\}\}$/);
});

it('drafts by hand what mining would not, and warns of a value that will go out of date', () => {
  const one = episode('figures, last month', [sh('./sales --month February')], { position: 3 });
  expect(draftFromOne(one, { person: 'owner' }).notes[0]).toContain('"February"');
});

it('suggests slots from one episode, and keeps constant what the operator says is', () => {
  const one = episode('credit Kiln Oak with 12.50', [
    sh('ls', 'ledger'),
    sh('./ledger account "Kiln Oak"', 'account K-17'),
    sh('./ledger credit K-17 12.50'),
    sh('./ledger note K-17 "a goodwill gesture after delays"'),
  ]);
  const draft = draftFromOne(one, { person: 'owner' });
  expect(draft.suggestions.map(({ value, type }) => [value, type])).toEqual([
    ['Kiln Oak', 'text'],
    ['12.50', 'number'],
  ]);
  expect(served([draft], 'credit Zoë with 3')).toEqual([
    './ledger account "Zoë"',
    './ledger credit {{account.account}} 3',
  ]);
  expect(draft.file.answer).toBe('model');
  expect(draftFromOne(one, { person: 'owner' }, ['Kiln Oak']).file.when.requests).toEqual([
    'credit Kiln Oak with {{amount}}',
  ]);
});

it.each(['port.txt', 'settings.py', 'README.md'])('keeps the read of %s before it is overwritten', (path) => {
  const episodes = [8080, 8081, 9000, 9443].map((port, i, all) =>
    episode(`set the port to ${port}`, [
      call('read_file', { path }, { content: `1|PORT ${all[i - 1] ?? 80}` }),
      call('write_file', { path, content: `PORT ${port}` }, { bytes_written: 9 }),
    ]),
  );
  const drafts = [...draftsOf(episodes), draftFromOne(episodes[0] as never, { person: 'owner' })];
  const both = ['read_file', 'write_file'];
  expect(drafts.map(({ file }) => file.steps.map(({ tool }) => tool))).toEqual([both, both]);
});
