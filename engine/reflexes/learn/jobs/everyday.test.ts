import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { call, sh } from '../../../../e2e/support/episode.ts';
import { type JobRun, type TaughtJob, taughtJob } from '../../../../e2e/support/job.ts';

const SILENT = '[SILENT]';
const DAY = 86_400_000;
/** Spread over `from` to `to`, in no order. */
const spread = (n: number, from: number, to: number): number => from + ((n * 37) % (to - from + 1));
const probe = (output: string, reply = SILENT): JobRun => ({ steps: [sh('./probe', output)], reply });
const answers = (job: TaughtJob, ...outputs: string[]): (string | null)[] =>
  outputs.map((output) => job.next(() => probe(output))?.answer ?? null);
const answerLater = (job: TaughtJob, days: number, output: string): string | null =>
  job.next((at) => ({ ...probe(output), at: new Date(at.getTime() + days * DAY).toISOString() }))?.answer ??
  null;

describe('a time that never moved', () => {
  it.each([
    ['notAfter=Jan 14 12:00:00 2027 GMT', 30, 310],
    ['expires 2026-04-14', 5, 35],
    ['last backup 2026-03-01 23:00:00', 0.1, 1],
    ['newest: db_20260302.sql.gz', 0, 2],
  ])('still ages: %s', (output, soon, late) => {
    const job = taughtJob('Keep watch.', 30, () => probe(output));
    expect([soon, late].map((days) => answerLater(job, days, output))).toEqual([SILENT, null]);
  });

  it('is not written into the answer', () => {
    const run = (day: string): JobRun => probe(`saved ${day} 23:00`, `Last saved ${day} 23:00.`);
    const job = taughtJob('Keep watch.', 30, () => run('2026-03-01'));
    expect(job.draft?.file.answer).toBe('Last saved {{probe.time}}.');
  });

  it('is a mere fact once it is old', () => {
    const job = taughtJob('Keep watch.', 30, () => probe('up since 2025-11-03 08:00:00'));
    expect(answerLater(job, 200, 'up since 2025-11-03 08:00:00')).toBe(SILENT);
    expect(answers(job, 'up since 2026-03-02 14:00:00')).toEqual([null]);
  });
});

it('holds the date in a file’s name to its age', () => {
  const named = (at: Date): string => `dump-${at.toISOString().slice(0, 10)}.tar`;
  const job = taughtJob('Keep watch.', 300, (_, at) => probe(named(at)));
  const at = new Date(Date.UTC(2026, 2, 8));
  expect([0, 2].map((days) => answerLater(job, days, named(at)))).toEqual([SILENT, null]);
});

it('is silent while the latest release stays, whichever it is', () => {
  const release = (n: number): string => `v1.${Math.floor(n / 25)}.0`;
  const job = taughtJob('Tell me of a new release.', 110, (n) =>
    probe(release(n), n > 0 && n % 25 === 0 ? `${release(n)} is out.` : SILENT),
  );
  expect(job.draft?.file.steps[0]?.expect).toMatchObject({
    shapes: ['{{id}}'],
    values: { id: { stays: true } },
  });
  expect(answers(job, 'v1.4.0', 'v1.5.0', 'v1.3.0')).toEqual([SILENT, null, null]);
});

it.each<[(n: number) => string, string]>([
  [(n) => `${spread(n, 10_000, 10_090)}B`, '1B'],
  [(n) => `${spread(n, 1, 3)}m${spread(n, 10, 59)}s`, '95m20s'],
  [(n) => `${spread(n, 100, 200)}Mbps`, '1Mbps'],
  [(n) => `${spread(n, 1, 9)}.5e-05`, '2.5e-01'],
  [(n) => ['200', '200', '304', '404'][n % 4] ?? '', '403'],
])('does not take a measure for an id, or a code for a measure: %#', (usual, news) => {
  const job = taughtJob('Keep watch.', 100, (n) => probe(`got ${usual(n)}`));
  expect(answers(job, `got ${usual(1)}`, `got ${news}`)).toEqual([SILENT, null]);
});

it('does not stretch a range to a far value that the model let slip', () => {
  const job = taughtJob('Keep watch.', 100, (n) =>
    probe(`load ${n === 20 ? 950 : spread(n, 5, 30)}, lost ${n === 40 ? 3 : 0}`),
  );
  expect(answers(job, 'load 30, lost 0', 'load 700, lost 0', 'load 9, lost 1')).toEqual([SILENT, null, null]);
});

it('holds a time in milliseconds to its age', () => {
  const job = taughtJob('Keep watch.', 40, (_, at) => probe(`updated ${at.getTime()}`));
  const aged = (ms: number): unknown => job.next((at) => probe(`updated ${at.getTime() - ms}`))?.answer;
  expect([aged(5000), aged(DAY)]).toEqual([SILENT, null]);
});

it('does not let a counter run up to the total beside it', () => {
  const job = taughtJob('Keep watch.', 100, (n) => probe(`used ${100 + n} GB of 220 GB`));
  expect(job.draft?.file.steps[0]?.expect?.values).toMatchObject({ used: { max: 209.5 } });
});

describe('lines that look alike', () => {
  it('each keep their own range', () => {
    const pools = (root: number, archive: number): string =>
      `[root]\nused ${root}%\n[archive]\nused ${archive}%`;
    const job = taughtJob('Keep watch.', 60, (n) => probe(pools(spread(n, 20, 30), spread(n, 90, 95))));
    expect(answers(job, pools(25, 92), pools(94, 92), pools(92, 25))).toEqual([SILENT, null, null]);
  });

  it('cannot trade places under their headings', () => {
    const hosts = (...oks: boolean[]): string =>
      JSON.stringify(oks.map((ok, at) => ({ name: 'abc'[at], checks: [{ kind: 'tcp', ok }] })));
    const job = taughtJob('Keep watch.', 20, () => probe(hosts(true, false, true)));
    expect(
      answers(job, hosts(true, false, true), hosts(false, true, true), hosts(true, true, false)),
    ).toEqual([SILENT, null, null]);
  });

  it('each keep their own age, where they are no log', () => {
    const beats = (at: Date, ...ages: number[]): JobRun =>
      probe(ages.map((age) => `beat ${new Date(at.getTime() - age * 1000).toISOString()}`).join('\n'));
    const job = taughtJob('Keep watch.', 60, (n, at) =>
      beats(at, spread(n, 1, 50), spread(n, 1, 53), spread(n, 1, 47)),
    );
    expect([20, 9000].map((age) => job.next((at) => beats(at, 10, age, 30))?.answer)).toEqual([SILENT, null]);
  });
});

describe('what follows from the greater of two numbers', () => {
  it('is never passed over in silence', () => {
    const job = taughtJob('Mind the stock.', 200, (n) => {
      const wanted = spread(n, 100, 200);
      const have = wanted + (n % 40 === 7 ? -5 : spread(n, 0, 30));
      return probe(`wanted ${wanted}\nhave ${have}`, have < wanted ? 'We are short.' : SILENT);
    });
    expect(answers(job, 'wanted 170\nhave 140')).toEqual([null]);
  });

  it('is not stated by a template', () => {
    const job = taughtJob('Report the price.', 200, (n) => {
      const [open, now] = [spread(n, 90, 110), spread(n, 91, 109)];
      return probe(`open ${open}\nnow ${now}`, `It is ${now}, ${now >= open ? 'up' : 'down'} from ${open}.`);
    });
    const [rose, fell] = answers(job, 'open 92\nnow 95', 'open 108\nnow 105');
    expect([rose?.includes('down') ?? false, fell?.includes('up') ?? false]).toEqual([false, false]);
  });
});

it('keeps the numbering of a list in a reply', () => {
  const job = taughtJob('Report.', 40, (n) => {
    const [cpu, mem] = [spread(n, 5, 40), spread(n, 50, 60)];
    return probe(`cpu ${cpu}\nmem ${mem}`, `Now:\n1. cpu ${cpu}\n2. mem ${mem}`);
  });
  expect(answers(job, 'cpu 9\nmem 55')).toEqual(['Now:\n1. cpu 9\n2. mem 55']);
});

it('reads a page, or JSON, that a tool gives as one string', () => {
  const run = (state: string, open: string[]): JobRun => ({
    steps: [
      call(
        'web_extract',
        { urls: ['https://status.test'] },
        { content: `${state}\n${'Some small print.\n'.repeat(300)}` },
      ),
      call('mcp_desk_list', {}, { result: JSON.stringify({ open }) }),
    ],
  });
  const job = taughtJob('Keep watch.', 30, (n) =>
    run('Running', Array<string>(1 + (n % 2) * 3).fill('seen')),
  );
  const next = [run('Running', ['seen', 'seen']), run('Outage', ['seen']), run('Running', ['new'])];
  expect(next.map((each) => job.next(() => each)?.answer)).toEqual([SILENT, null, null]);
});

describe('code that the model writes', () => {
  const code = (text: string): JobRun['steps'][0] =>
    call('execute_code', { code: text }, { status: 'success', output: 'calm' });
  const madeUp = (n: number): JobRun['steps'][0] =>
    n % 2
      ? code(`print(${'abcdefghijk'.slice(n % 11)})`)
      : sh(`python3 -c 'print(${'abcdefg'.slice(n % 7)})'`);

  it('is one step, whatever its comments', () => {
    const run = (n: number): JobRun => ({
      steps: [code(`${['# Look\n', '', '# Check it\n\n'][n % 3]}print(q())`)],
    });
    expect(taughtJob('Keep watch.', 30, run).next(() => run(1))?.answer).toBe(SILENT);
  });

  it('is digging where it comes by whim and leads to nothing', () => {
    const job = taughtJob('Keep watch.', 200, (n) => ({
      steps: [sh('./probe'), ...(spread(n, 0, 100) < 50 ? [madeUp(n)] : [])],
    }));
    expect(answers(job, '')).toEqual([SILENT]);
  });

  it('is an act where it follows from the output or the hour', () => {
    const onLow = taughtJob('Keep watch.', 200, (n) => ({
      steps: [sh('./probe', `level ${spread(n, 10, 90)}`), ...(spread(n, 10, 90) < 30 ? [madeUp(n)] : [])],
    }));
    const nightly = taughtJob('Keep watch.', 400, (n) => ({
      steps: [sh('./probe', 'calm'), ...(n % 48 < 2 ? [madeUp(n)] : [])],
    }));
    expect([...answers(onLow, 'level 60', 'level 20'), ...answers(nightly, 'calm')]).toEqual([
      SILENT,
      null,
      null,
    ]);
  });
});

it('mines a file that opens, or none, from any outputs', () => {
  const odd = [
    '{{x}}',
    '{{',
    '}}',
    'constructor: ',
    '__proto__=',
    '"',
    ': ',
    '#',
    '\n',
    '\n',
    ' ',
    '\r',
    '\0',
    '%',
    '-',
  ];
  const dates = [
    '2026-03-02',
    '31.02.2026',
    'Feb 30',
    '23:59',
    'a_20260301_1200',
    '1e-5',
    '9'.repeat(40),
    '1,2.3',
    'é٣',
  ];
  const part = fc.oneof(
    fc.constantFrom(...odd, ...dates),
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.nat(3),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 14 }), fc.nat(3), (parts, manner) => {
      const job = taughtJob('Keep watch.', 12, (n, at) => {
        const varying = [String(n), String(spread(n, 1, 9) / 4), at.toISOString(), `k${n}x`];
        const text = parts.map((each) => (typeof each === 'number' ? varying[each] : each)).join('');
        return probe(
          manner === 1 ? JSON.stringify([{ [text]: [text] }]) : text,
          manner > 1 ? `It is ${text}` : SILENT,
        );
      });
      expect(job.draft === null).toBe(job.refused !== null);
    }),
    { seed: 3, numRuns: 60 },
  );
});
