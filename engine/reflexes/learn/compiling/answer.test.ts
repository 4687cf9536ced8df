import { expect, it } from 'vitest';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf, playedOn } from '../../../../e2e/support/mining.ts';
import type { Episode } from '../../../../shared/episode.ts';

const SITES = ['dock', 'barn', 'mill', 'yard'];
const asked = (
  output: (site: string, n: number) => string,
  reply: (site: string, n: number) => string,
): Episode[] =>
  SITES.map((site, i) =>
    episode(`report on ${site}`, [sh(`./report ${site}`, output(site, 70 + i))], {
      reply: reply(site, 70 + i),
    }),
  );

it.each([
  ['{"gate": "shut", "charge": 7#}', 'Gate shut, charge 7#.', '{"gate": "ajar", "charge": 71}'],
  ['pump: on\nhours: 7#', 'The pump is on, for 7# hours.', 'pump: off\nhours: 71'],
  ['{"stock": 7#, "unit": "kg"}', '7# kg in stock.', '{"stock": 71, "unit": "lb"}'],
  ['204', 'It answers (204).', '500'],
])('states nothing that the output does not bear out: %j', (output, reply, other) => {
  const filled = (text: string, n: number): string => text.replace('7#', String(n));
  const drafts = draftsOf(
    asked(
      (_, n) => filled(output, n),
      (_, n) => filled(reply, n),
    ),
  );
  expect(
    [filled(output, 71), other].map((each) => playedOn(drafts, 'report on shed', [each]).answer),
  ).toEqual([filled(reply, 71), null]);
});

it('has a branch for each kind of output that came three times', () => {
  const history = [
    ...asked(
      () => 'gate shut',
      (site) => `All quiet at the ${site}.`,
    ),
    ...asked(
      () => 'gate ajar',
      (site) => `Someone left the ${site} open.`,
    ),
  ];
  const answers = ['gate shut', 'gate ajar', 'gate missing'].map(
    (output) => playedOn(draftsOf(history), 'report on shed', [output]).answer,
  );
  expect(answers).toEqual(['All quiet at the shed.', 'Someone left the shed open.', null]);
});

it('still runs its other looks when the first has news for the model', () => {
  const history = [70, 71, 72].map((n) =>
    episode('how is the boiler', [sh('cat heat', `${n} C`), sh('cat pressure', 'steady')], {
      reply: `${n} C, steady.`,
    }),
  );
  expect(playedOn(draftsOf(history), 'how is the boiler', ['no reading', 'steady'])).toEqual({
    ran: 2,
    answer: null,
  });
});

it('does not answer for a figure at which the model went on to act', () => {
  const level = (n: number, ...more: string[]): Episode =>
    episode('tank level', [sh('./level', `tank ${n}`), ...more.map((command) => sh(command))], {
      reply: `tank ${n}`,
    });
  const drafts = draftsOf([level(60), level(72), level(14, './refill'), level(55), level(81)]);
  expect([90, 20].map((n) => playedOn(drafts, 'tank level', [`tank ${n}`]).answer)).toEqual([
    'tank 90',
    null,
  ]);
});

it('does not answer for a figure never seen where the request names a limit', () => {
  const request = 'tank level, refill under 20';
  const drafts = draftsOf(
    [70, 71, 73].map((n) => episode(request, [sh('./level', `tank ${n}`)], { reply: `tank ${n}` })),
  );
  expect([72, 15].map((n) => playedOn(drafts, request, [`tank ${n}`]).answer)).toEqual(['tank 72', null]);
});

it.each(['Booked for Nov.', 'Gebucht, marraskuu.', 'Booked in 2026.', 'Booked 12 rows.'])(
  'leaves %j to the model',
  (reply) => {
    const at = new Date(2026, 10, 20).toISOString();
    const history = asked(
      () => 'booked',
      () => reply,
    ).map((each) => ({ ...each, at }));
    expect(draftsOf(history)[0]?.file).toMatchObject({ answer: 'model' });
  },
);

it('leaves out what the model knew of one of the things asked about', () => {
  const history = ['dock', 'barn', 'dock', 'dock', 'mill'].map((site) =>
    episode(`lock ${site}`, [sh(`./lock --site ${site}`, 'done')], {
      reply: site === 'dock' ? 'Locked, down by the river.' : 'Locked.',
    }),
  );
  expect(playedOn(draftsOf(history), 'lock barn', ['done']).answer ?? '').not.toContain('river');
});

it.each(['Charge 12, too low.', 'Charge 12, plenty. Plug it in soon!'])(
  'does not answer for a figure at which the model said %j',
  (other) => {
    const charge = (n: number, reply = `Charge ${n}, plenty.`): Episode =>
      episode('charge?', [sh('./charge', `charge ${n}`)], { reply });
    const drafts = draftsOf([charge(80), charge(12, other), charge(64), charge(91)]);
    expect([70, 12, 40].map((n) => playedOn(drafts, 'charge?', [`charge ${n}`]).answer)).toEqual([
      'Charge 70, plenty.',
      null,
      null,
    ]);
  },
);

it('counts on the model for the answer where a figure keeps leaving its range', () => {
  const history = [90, 80, 70, 60, 50, 40].map((left, i) =>
    episode(`spend ${i + 21}`, [sh(`./spend ${i + 21}`, `left ${left}`)], { reply: 'Spent.' }),
  );
  expect(draftsOf(history)[0]?.file.branches?.map(({ answer }) => answer)).toEqual(['Spent.', 'model']);
});

it('checks a step that reads back what was written for that record alone', () => {
  const rows = SITES.map((site, i) => `${site},${i + 21}`);
  const history = SITES.map((site, i) =>
    episode(
      `count ${i + 21} at ${site}`,
      [
        sh(`./count --at ${site} ${i + 21}`, 'counted'),
        sh(
          'tail -n 3 counts.csv',
          rows
            .slice(0, i + 1)
            .slice(-3)
            .join('\n'),
        ),
      ],
      {
        reply: `Counted ${i + 21}.`,
      },
    ),
  );
  const answers = ['yard,24\nshed,30', 'mill,23\nyard,24'].map(
    (tail) => playedOn(draftsOf(history), 'count 30 at shed', ['counted', tail]).answer,
  );
  expect(answers).toEqual(['Counted 30.', null]);
});
