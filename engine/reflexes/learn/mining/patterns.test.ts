import { describe, expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { cronRun, draftsOf, served } from '../../../../e2e/support/mining.ts';
import { minePatterns } from './patterns.ts';

const lend = (
  title: string,
  days: number,
  extra = [] as ReturnType<typeof sh>[],
  request = `lend ${title} for ${days} days`,
) =>
  episode(
    request,
    [
      ...extra,
      sh(`./shelf find "${title}"`, `{"book": {"id": "b${title.length}${days}"}}`),
      sh(`./shelf lend b${title.length}${days} --days ${days}`, 'lent'),
    ],
    { reply: `${title} is lent for ${days} days.` },
  );
const loans = () => [lend('Moby Dick', 7), lend('Emma', 14), lend('Dune Messiah', 21)];

describe('mining', () => {
  it('makes one reflex of three runs, with slots and a value from an earlier step', () => {
    const drafts = draftsOf(loans());
    expect(drafts).toHaveLength(1);
    expect(served(drafts, "Please lend Gulliver's Travels for 30 days")).toEqual([
      `./shelf find "Gulliver's Travels"`,
      './shelf lend {{find.id}} --days 30',
    ]);
    expect(drafts[0]?.file.steps[0]).toMatchObject({
      capture: { id: { json: 'book.id' } },
      expect: { json: true, shapes: ['book.id: "{{id_2}}"'] },
    });
    expect(drafts[0]?.file.answer).toBe('{{name}} is lent for {{days}} days.');
  });

  it('needs three episodes', () => {
    expect(draftsOf(loans().slice(0, 2))).toEqual([]);
  });

  it('sees through an extra read, a help screen and a recovered error', () => {
    const [draft, ...others] = draftsOf([
      lend('Moby Dick', 7, [sh('ls -la', 'shelf')]),
      lend('Emma', 14, [sh('shelf find Emma', 'shelf: command not found', 127)]),
      lend('Dune Messiah', 21, [
        sh('./shelf --help', 'usage'),
        call('read_file', { path: 'README.md' }, { content: '1|hi' }),
      ]),
    ]);
    expect([draft?.examples.length, draft?.file.steps.length, others]).toEqual([3, 2, []]);
  });

  it('keeps apart tasks that differ in a subcommand, even when each request says it', () => {
    const runs = ['nginx', 'redis', 'caddy'].flatMap((unit) =>
      ['start', 'stop'].map((verb) => episode(`now ${verb} ${unit}`, [sh(`svc ${verb} ${unit}`)])),
    );
    const drafts = draftsOf(runs);
    expect(drafts).toHaveLength(2);
    expect(served(drafts, 'now stop exim')).toEqual(['svc stop exim']);
    expect(served(drafts, 'now disable exim')).toBeNull();
  });

  it('does not take two reports for one report with a slot', () => {
    const runs = [1, 2, 3].flatMap(() => [
      episode('show overdue', [sh('./books overdue', '3')]),
      episode("what's the balance", [sh('./books balance', '9')]),
    ]);
    const drafts = draftsOf(runs);
    expect(served(drafts, "what's the balance")).toEqual(['./books balance']);
    expect(served(drafts, "what's the weather")).toBeNull();
  });

  it('closes a set only when its few members keep coming back', () => {
    const runs = (names: string[]) =>
      draftsOf(names.map((name) => episode(`ship to ${name}`, [sh(`./ship --env ${name}`)])));
    expect(runs(['prod', 'staging', 'prod', 'staging', 'prod', 'staging'])[0]?.file.slots).toEqual({
      env: { type: 'choice', of: ['prod', 'staging'] },
    });
    expect(
      served(runs(['prod', 'staging', 'staging', 'staging', 'staging']), 'ship to production'),
    ).toBeNull();
    expect(served(runs(['Oslo', 'Rome', 'Oslo', 'Rome', 'Oslo', 'Rome']), 'ship to San Sebastián')).toEqual([
      "./ship --env 'San Sebastián'",
    ]);
  });

  it('learns no phrasing that leans on earlier turns', () => {
    const followUp = { ...lend('Ulysses', 9, [], 'same for Ulysses, 9'), position: 2 };
    expect(draftsOf([...loans(), followUp])[0]?.file.when.requests).toEqual([
      'lend {{name}} for {{days}} days',
    ]);
  });

  it('learns no phrasing whose second half an extra read answered', () => {
    const disk = (request: string, ...more: string[]) =>
      episode(
        request,
        ['df -h', ...more].map((command) => sh(command, 'x')),
      );
    const drafts = draftsOf([
      disk('check disk'),
      disk('check disk'),
      disk('disk space?'),
      disk('check disk and memory', 'free -m'),
    ]);
    expect(drafts[0]?.file.when.requests).toEqual(['check disk', 'disk space?']);
  });

  it('ends the reflex where the model makes up an argument', () => {
    const [draft] = draftsOf(
      ['Fix typo', 'Add tests', 'Bump deps'].map((message) =>
        episode('commit my work', [sh('git add -A'), sh(`git commit -m "${message}"`)]),
      ),
    );
    expect(draft).toMatchObject({
      handsOver: true,
      file: { answer: 'model', steps: [{ args: { command: 'git add -A' } }] },
    });
  });

  it('says why it offers nothing when a value would stand inside code', () => {
    const runs = ['Ann', 'Bob', 'Cy'].map((name) =>
      episode(`find ${name}`, [sh(`sqlite3 db "select * from t where n='${name}'"`)]),
    );
    expect(minePatterns(runs, { person: 'owner' })).toMatchObject({
      drafts: [],
      refused: [{ reason: { code: 'unsafe' } }],
    });
  });

  it('fills in any tool, and a value inside a longer argument', () => {
    const runs = ['Lyon', 'Porto', 'New Haven'].map((city) =>
      episode(`Wetter in ${city}?`, [
        call('web_search', { query: `weather in ${city} this week`, limit: 3 }, { success: true }),
      ]),
    );
    expect(served(draftsOf(runs), 'Wetter in Köln, bitte')).toEqual([
      'web_search {"query":"weather in Köln this week","limit":3}',
    ]);
  });

  it('reads days as people say them, and writes them as the command wants', () => {
    const on = (said: string, day: string) =>
      episode(`sales for ${said}`, [sh(`./sales --day ${day}`)], {
        at: new Date(2026, 2, 10, 9).toISOString(),
      });
    const drafts = draftsOf([
      on('2026-01-05', '20260105'),
      on('yesterday', '20260309'),
      on('2 February 2026', '20260202'),
    ]);
    expect(served(drafts, 'sales for today')).toEqual(['./sales --day 20270615']);
  });

  it('asks before a step that plainly destroys, and keeps its paths in their folder', () => {
    const drafts = draftsOf(
      ['a', 'b', 'c'].map((name) => episode(`drop tmp/out/${name}.log`, [sh(`rm tmp/out/${name}.log`)])),
    );
    expect(drafts[0]?.file.steps[0]?.confirm).toBe(true);
    expect([served(drafts, 'drop tmp/out/z.log'), served(drafts, 'drop src/z.log')]).toEqual([
      ['rm tmp/out/z.log'],
      null,
    ]);
  });
});

describe('a cron job', () => {
  const day = (n: number) => `2026-03-${String(n).padStart(2, '0')}`;

  it('gets its dates from the clock, a month that never changed included', () => {
    const drafts = draftsOf(
      [5, 6, 7].map((n) =>
        cronRun(n, [sh(`./export --since ${day(n - 1)} > out/2026-03/report-${day(n)}.csv`)]),
      ),
    );
    expect(served(drafts, 'Send the daily report.')).toEqual([
      './export --since 2027-06-14 > out/2027-06/report-2027-06-15.csv',
    ]);
  });

  it('takes the newest file from the listing, though it was always the same one', () => {
    const [draft] = draftsOf(
      [5, 6, 7].map((n) =>
        cronRun(
          n,
          [sh('ls -t logs/*.log | head -1', 'logs/app-3.log'), sh('./scan logs/app-3.log', `${n} errors`)],
          { reply: `${n} errors` },
        ),
      ),
    );
    expect(draft?.file).toMatchObject({
      steps: [{ expect: { shapes: ['logs/app-3.log'] } }, { args: { command: './scan {{ls.output}}' } }],
      answer: '{{scan.output}}',
    });
  });

  it('gives a fixed answer only on the output that the model gave it for', () => {
    const runs = [5, 6, 7, 8].map((n) => cronRun(n, [sh('./disk', 'disk 41%')], { reply: 'All good.' }));
    expect(draftsOf(runs)[0]?.file).toMatchObject({
      steps: [{ expect: { shapes: ['disk 41%'] } }],
      answer: 'All good.',
    });
  });

  it('follows a changed routine', () => {
    const runs = Array.from({ length: 15 }, (_, i) =>
      cronRun(i + 1, [sh(i < 10 ? './report --old' : './report --new')]),
    );
    expect(served(draftsOf(runs), 'Send the daily report.')).toEqual(['./report --new']);
  });

  it('keeps the beginning that its runs share when they part ways', () => {
    const runs = Array.from({ length: 12 }, (_, i) =>
      cronRun(i + 1, [sh('./fetch'), sh(i % 2 ? './archive' : './alert')]),
    );
    expect(draftsOf(runs)).toMatchObject([
      { file: { steps: [{ args: { command: './fetch' } }], answer: 'model' } },
    ]);
  });
});
