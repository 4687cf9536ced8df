import { describe, expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { taughtJob } from '../../../../e2e/support/job.ts';

const SILENT = '[SILENT]';
/** Spread over `from` to `to`, in no order. */
const spread = (n, from, to) => from + ((n * 37) % (to - from + 1));
const of = (n, ...choices) => choices[(n * 7 + Math.floor(n / 5) + Math.floor(n / 11)) % choices.length];
const answerTo = (job, output, command = './probe') =>
  job.next(() => ({ steps: [sh(command, output)] }))?.answer ?? null;
const commands = (job) => job.draft.file.steps.map(({ args }) => args.command);

describe('the steps', () => {
  it('are found through timeouts, redirections, a cd, a skill load and digging, though one prints nothing', () => {
    const job = taughtJob('Run /srv/kiln/fire.sh and show the end of its log.', 60, (n) => {
      const [fire, tail] = [
        of(
          n,
          '/srv/kiln/fire.sh',
          'sh /srv/kiln/fire.sh 2>&1',
          'cd /srv/kiln && ./fire.sh',
          '/srv/kiln/fire.sh',
        ),
        'tail -n 1 /var/log/kiln',
      ];
      const work =
        n % 9 === 0
          ? [sh(`${fire} && ${tail}`, 'kiln idle')]
          : [
              call('terminal', { command: fire, timeout: of(n, 30, 90) }, { output: '', exit_code: 0 }),
              sh(tail, 'kiln idle'),
            ];
      const digging =
        n % 3 === 0
          ? [sh('ls /srv/kiln', 'fire.sh'), sh('/srv/kiln/fire.sh --verbose', 'no such option', 2)]
          : [];
      return { steps: [...(n % 2 ? [call('skill_view', { name: 'kiln' })] : []), ...work, ...digging] };
    });
    expect(commands(job)).toEqual(['/srv/kiln/fire.sh', 'tail -n 1 /var/log/kiln']);
    expect(job.draft.file).toMatchObject({
      answer: 'silent',
      steps: [{ args: { timeout: 90 }, expect: { empty: true } }, {}],
    });
  });

  it('leave out digging, though the model has dug in every recent run', () => {
    const job = taughtJob('Keep watch.', 200, (n) => ({
      steps:
        n < 140
          ? [sh('./probe', 'calm')]
          : [sh('./probe'), sh(`grep -c ${'abcdefghijk'.slice(n % 11)} notes`, '1')],
    }));
    expect([commands(job), answerTo(job, 'calm')]).toEqual([['./probe'], SILENT]);
  });

  it('take a new id from the output before', () => {
    const run = (id) => ({
      steps: [sh('assay latest', `${id} ready`), sh(`assay show ${id}`, `batch ${id}\ngrade A`)],
    });
    const job = taughtJob('Open the latest assay.', 30, (n) => run(`B-${4100 + n}`));
    const ending = job.next(() => run('B-5000'));
    expect([ending.played[1].call.args.command, ending.answer]).toEqual(['assay show B-5000', SILENT]);
    expect(job.next(() => run('B-4129')).state).toBe('handed_over');
  });

  it('go on to a write only on outputs like those that the model wrote on', () => {
    const run = (level) =>
      level < 40
        ? {
            steps: [sh('./level --show', `tank ${level}`), sh('./refill', 'refilled')],
            reply: `Refilled at ${level}.`,
          }
        : { steps: [sh('./level --show', `tank ${level}`)] };
    const job = taughtJob('Keep the tank topped up.', 120, (n) => run(spread(n, 10, 90)));
    const did = (level) =>
      job.next(() => ({ steps: [sh('./level --show', `tank ${level}`), sh('./refill', 'refilled')] }));
    expect([20, 70, 3, 97].map(did).map(({ answer, played }) => [answer, played.length])).toEqual([
      ['Refilled at 20.', 2],
      [SILENT, 1],
      [null, 1],
      [null, 1],
    ]);
  });

  it('are not lost to one stray repair, but are to a write that the model sometimes skips for no visible reason', () => {
    const tidy = sh('rm /srv/stale.lock');
    const once = taughtJob('Keep watch.', 120, (n) => ({
      steps: [sh('./probe --list', 'calm'), ...(n === 50 ? [tidy] : [])],
    }));
    const mostly = taughtJob('Keep watch.', 120, (n) => ({
      steps: [sh('./probe --list', 'calm'), ...(n % 10 ? [tidy] : [])],
    }));
    expect([once.draft.file.answer, mostly.draft.file.answer, commands(mostly)]).toEqual([
      'silent',
      'model',
      ['./probe --list'],
    ]);
  });

  it('carry over an edit of the prompt, and the checks do not', () => {
    const earlier = Array.from({ length: 30 }, (_, n) =>
      episode('Old words.', [sh('./probe', `level ${spread(n, 10, 90)}`)], {
        kind: 'cron',
        cron_job: 'job1',
        reply: SILENT,
      }),
    );
    const job = taughtJob(
      'New words.',
      4,
      (n) => ({ steps: [sh('./probe', `level ${spread(n, 20, 29)}`)] }),
      { earlier },
    );
    expect(['level 24', 'level 60'].map((output) => answerTo(job, output))).toEqual([SILENT, null]);
  });
});

describe('the answer', () => {
  it('is one of the model’s own replies, with its figures filled in and no weekday', () => {
    const job = taughtJob('Count the hives.', 400, (n, at) => {
      const hives = spread(n, 30, 60);
      const day = at.toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
      return {
        steps: [sh('./probe', `hives: ${hives}`)],
        reply: of(
          n,
          `Happy ${day}! We have ${hives} hives.`,
          `Happy ${day}! We have ${hives} hives.`,
          `We have ${hives} hives now.`,
        ),
      };
    });
    expect(answerTo(job, 'hives: 44')).toBe('We have 44 hives now.');
    expect(answerTo(job, 'hives: 440')).toBeNull();
  });

  it('gives the date and time of its own run where the model did', () => {
    const stamp = (at) => at.toISOString().slice(0, 16).replace('T', ' ');
    const job = taughtJob('Look at the pond.', 30, (_, at) => ({
      steps: [sh('./probe', 'clear')],
      reply: `Pond, ${stamp(at)}: clear.`,
    }));
    expect(answerTo(job, 'clear')).toBe('Pond, 2026-03-02 15:00: clear.');
  });

  it('is an input passed on, while its totals agree', () => {
    const text = (out, back) => `lent ${out}\nback ${back}`;
    const run = (output) => ({
      steps: [],
      inputs: [{ name: 'script', output, failed: false, exact: true }],
      reply: output,
    });
    const job = taughtJob('Pass the ledger on.', 30, (n) => run(text(spread(n, 5, 54), spread(n, 5, 54))));
    expect([text(70, 70), text(20, 18)].map((output) => job.next(() => run(output)).answer)).toEqual([
      text(70, 70),
      null,
    ]);
  });

  it('is a fixed text for a reminder, and the model’s for new writing', () => {
    const reminder = taughtJob('Remind me to feed the starter.', 30, (n) => ({
      steps: [],
      reply: of(n, 'Time to feed the starter!', 'Please feed the starter.'),
    }));
    expect(reminder.draft.file.answer).toMatch(/feed the starter/);
    const word = (n) =>
      (n * 7919 + 1000)
        .toString(26)
        .split('')
        .map((each) => String.fromCodePoint(97 + Number.parseInt(each, 26)))
        .join('');
    const verse = taughtJob('Write me a line of verse.', 30, (n) => ({
      steps: [],
      reply: `Here is a line: ${word(n)} ${word(n + 50)}.`,
    }));
    const pick = (n, words) => words.split(' ')[n % words.split(' ').length];
    const jingle = taughtJob('Write a new jingle.', 120, (n) => ({
      steps: [],
      reply: `${pick(n, 'Owls Cats Bees Elks Cods')} ${pick(n, 'sing hop nap row dig spin glide')} ${pick(n, 'slowly gladly madly')} on Hill Radio.`,
    }));
    expect([verse.draft, jingle.draft]).toEqual([null, null]);
  });

  it('offers the other manner where the model spoke by whim', () => {
    const job = taughtJob('Look for parcels.', 90, (n) => ({
      steps: [sh('./probe', '[]')],
      reply: of(n, SILENT, SILENT, 'No parcels.'),
    }));
    expect(job.draft.file.branches).toMatchObject([{ answer: 'silent', or: 'No parcels.' }]);
  });
});

describe('what the model took for news', () => {
  it('stays news, though it once let such a value pass', () => {
    const job = taughtJob('Watch the load.', 300, (n) => {
      const load = n === 200 ? 99 : spread(n, 10, 98);
      return {
        steps: [sh('./probe', `load ${load}`)],
        reply: load > 90 && n !== 200 ? `Load is high: ${load}.` : SILENT,
      };
    });
    expect(['load 50', 'load 95', 'load 99'].map((output) => answerTo(job, output))).toEqual([
      SILENT,
      null,
      null,
    ]);
  });

  it('is a count that is nearly always 0', () => {
    const job = taughtJob('Sync the tickets.', 100, (n) => {
      const added = n % 16 === 3 ? 1 + (n % 3) : 0;
      return { steps: [sh('./probe', `added ${added}`)], reply: `Synced, ${added} added.` };
    });
    expect(['added 0', 'added 2'].map((output) => answerTo(job, output))).toEqual(['Synced, 0 added.', null]);
  });

  it('is a printed number past the prompt’s limit, though no run has passed it', () => {
    const job = taughtJob('Report the damp, and warn me above 70.', 60, (n) => ({
      steps: [sh('./probe', `damp ${spread(n, 40, 66)}`)],
      reply: `Damp is ${spread(n, 40, 66)}, all well.`,
    }));
    expect(['damp 55', 'damp 72'].map((output) => answerTo(job, output))).toEqual([
      'Damp is 55, all well.',
      null,
    ]);
  });

  it('is a change of price, even to one seen before', () => {
    const price = (n) => [30, 34, 28, 31][Math.floor(n / 25)];
    const job = taughtJob('Tell me when the fare changes.', 100, (n) => ({
      steps: [sh('./probe', `fare ${price(n)}`)],
      reply: n > 0 && price(n) !== price(n - 1) ? `Now ${price(n)}.` : SILENT,
    }));
    expect(['fare 31', 'fare 30'].map((output) => answerTo(job, output))).toEqual([SILENT, null]);
  });

  it('is a change of state, though the model is silent while either lasts', () => {
    const state = (n) => (Math.floor(n / 15) % 2 ? 'down' : 'up');
    const job = taughtJob('Tell me when the lift stops or starts.', 100, (n) => ({
      steps: [sh('./probe', `lift ${state(n)}`)],
      reply: n > 0 && state(n) !== state(n - 1) ? `The lift is ${state(n)}.` : SILENT,
    }));
    expect(['lift up', 'lift down'].map((output) => answerTo(job, output))).toEqual([SILENT, null]);
  });

  it.each([
    [
      'a new id',
      (n) => ({
        steps: [sh('./probe', `head a${1000 + Math.floor(n / 3)}f`)],
        reply: n % 3 === 0 ? 'There is a new commit.' : SILENT,
      }),
    ],
    [
      'the hour',
      (n) => ({
        steps: [sh('./probe', 'fine')],
        reply: n % 48 === 16 ? 'Morning summary: all fine.' : SILENT,
      }),
    ],
  ])('follows %s, so the reflex is never silent', (_, run) => {
    const job = taughtJob('Keep watch.', 336, run);
    expect(job.next((_at, n) => run(n + 16))?.answer ?? null).toBeNull();
  });

  it('gets a branch of its own once a reflex has handed it over five times', () => {
    const history = (by_reflex) => (n) =>
      n % 20 === 7
        ? { steps: [sh('./probe', 'gate open')], reply: 'The gate is open.', by_reflex }
        : { steps: [sh('./probe', 'gate shut')] };
    expect(
      [false, true].map((handed) => answerTo(taughtJob('Mind the gate.', 120, history(handed)), 'gate open')),
    ).toEqual([null, 'The gate is open.']);
  });
});

it('learns nothing from runs that failed or were broken', () => {
  const broken = taughtJob('Go.', 20, () => ({
    steps: [sh('./probe', 'ok')],
    inputs: [{ name: 'script', output: 'boom', failed: true, exact: true }],
  }));
  const failing = taughtJob(
    'Go.',
    20,
    () => ({ steps: [sh('./probe', 'denied', 1)], reply: 'It was denied.' }),
    { failed: () => true },
  );
  expect([broken.refused, failing.refused]).toEqual(['broken', 'fails_often']);
});
