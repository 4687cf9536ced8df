import { describe, expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf, served } from '../../../../e2e/support/mining.ts';
import type { Episode, Step } from '../../../../shared/episode.ts';
import { minePatterns } from '../mining/patterns.ts';
import { draftFromOne } from './from-one.ts';

/** At 09:00 on a day of August 2026, which began on a Saturday; 32 is the first of September. */
const on = (day: number): Partial<Episode> => ({ at: new Date(2026, 7, day, 9).toISOString() });
const runs = (request: string, step: string | Step, days: number[]): Episode[] =>
  days.map((day) => episode(request, [typeof step === 'string' ? sh(step) : step], on(day)));
const ONE_WEEK = [11, 12, 13];
const NEXT_YEAR = new Date(2027, 1, 17, 9);

describe('a value that stayed the same because the runs were close', () => {
  it.each([
    './payroll --month 7',
    './payroll --month=07',
    './payroll 8',
    './payroll July',
    './payroll jul',
    './payroll juillet',
    './payroll Okt-Sep',
    './payroll июль',
    './payroll 7月',
    './payroll 七月份',
    './payroll -o slips/07/all.pdf',
    './payroll 2607',
    './payroll --year 2026',
    './payroll --year 2025',
    './payroll FY26',
    './payroll --quarter 2',
    './payroll Q3',
    './payroll 2T',
    './payroll --week 33',
    './payroll KW32',
    './payroll --from 2026-08-10',
    './payroll --from 2026-07-15',
    './payroll --from 2026-07-01',
    './payroll --from 2026-01-01',
    './payroll --from 01.04.26',
    './payroll --to 6/30/2026',
    './payroll --to 31.07.',
    './payroll --from 1782864000',
    'curl "https://hr.example/slips?month=7"',
    'cal 7 2026',
    'slips/2026-07/send.sh',
    'MONTH=7 ./payroll',
    'cat slips/07-*.txt',
    call('mcp_payroll_list', { period: { month: 7 } }, { success: true }),
  ])('is no constant, in whatever language it was asked: %j', (step) => {
    expect(minePatterns(runs('laske palkat', step, ONE_WEEK), { person: 'owner' })).toMatchObject({
      drafts: [],
      refused: [{ reason: { detail: expect.stringContaining('may follow from the calendar') } }],
    });
  });

  it.each(['./payroll --from 2026-08-10', './payroll Tuesday', './payroll --day 11'])(
    'is neither a constant nor a guess after the runs of one Tuesday: %s',
    (command) => expect(draftsOf(runs('laske palkat', command, [11, 11, 11]))).toEqual([]),
  );

  it.each([
    ['./payroll 2026-08', './payroll 2027-02'],
    ['./payroll "July 2026"', './payroll "January 2027"'],
    ['./payroll --to 2026-07-31', './payroll --to 2027-01-31'],
    ['./payroll 2026-Q2', './payroll 2026-Q4'],
  ])('comes from the clock where it can be read in one way: %s', (command, later) => {
    expect(served(draftsOf(runs('laske palkat', command, ONE_WEEK)), 'laske palkat', NEXT_YEAR)).toEqual([
      later,
    ]);
  });

  it.each<[string[], number[], string]>([
    [['7', '7', '8', '8'], [20, 27, 35, 42], '1'],
    [['Jul', 'Jul', 'Aug', 'Aug'], [20, 27, 35, 42], 'Jan'],
    [['2026-08-03', '2026-08-03', '2026-08-10', '2026-08-17'], [11, 13, 19, 28], '2027-02-08'],
    [['2026-07-01', '2026-07-01', '2026-10-01', '2026-10-01'], [11, 42, 70, 100], '2027-01-01'],
  ])('comes from the clock once it has moved with it: %j', (values, days, later) => {
    const history = days.flatMap((day, i) => runs('laske palkat', `./payroll ${values[i]}`, [day]));
    expect(served(draftsOf(history), 'laske palkat', NEXT_YEAR)).toEqual([`./payroll ${later}`]);
  });

  it('is not taken for this month where the request names the month', () => {
    expect(draftsOf(runs('payroll for August', './payroll 2026-08', ONE_WEEK))).toEqual([]);
  });

  it('ends the reflex before its step', () => {
    const history = ONE_WEEK.map((day) =>
      episode('laske palkat', [sh('./sync'), sh('./payroll 7')], on(day)),
    );
    expect(served(draftsOf(history), 'laske palkat')).toEqual(['./sync']);
  });

  it('is no constant where one conversation supplied it', () => {
    const talk = [1, 2, 3].map(() =>
      episode('show the ticket', [sh('./jira view OPS-41')], { session_id: 'one', position: 2 }),
    );
    expect(draftsOf(talk)).toEqual([]);
  });

  it.each<[string, string, number[]]>([
    ['payroll for July', './payroll --month July', ONE_WEEK],
    ['payroll since launch', './payroll --from 2026-05-26', [-20, 11, 28]],
    ['payroll in brief', './payroll --top 7', [-70, 11, 28]],
    ['payroll in brief', './payroll --api 2022-11-28 --port 8080 --host 10.0.8.7 --v 1.8.7 out/s3', ONE_WEEK],
    ['payroll in brief', 'git log HEAD~3 --since "7 days ago"', ONE_WEEK],
    ['payroll in brief', "./payroll | tail -n 8 | awk '{print $7}' | head -3", ONE_WEEK],
  ])('stays where it is asked for, has lasted, or is no time: %s, %s', (request, command, days) => {
    expect(served(draftsOf(runs(request, command, days)), request)).toEqual([command]);
  });
});

describe('a value that stayed the same because the values asked for were alike', () => {
  const asked = (verb: string, values: string[], command: string): Episode[] =>
    values.map((value, i) => episode(`${verb} ${value}`, [sh(command.replace('#', value))], on(11 + i)));

  it.each<[string[], string]>([
    [['ann@kiln.example', 'bo@kiln.example', 'cy@kiln.example'], './add # --tenant kiln'],
    [['OPS-410', 'OPS-520', 'OPS-630'], './add # --board ops'],
    [['v5.6.0', 'v5.6.1', 'v5.6.4'], './add # --branch release-5.6'],
    [['2026-08-20', '2026-08-21', '2026-08-25'], './add # --book 2026-08'],
    [['north/a.csv', 'north/b.csv', 'north/c.csv'], './add # --site north'],
  ])('is no constant: %j, %s', (values, command) => {
    expect(minePatterns(asked('enter', values, command), { person: 'owner' })).toMatchObject({
      drafts: [],
      refused: [{ reason: { detail: expect.stringContaining('a value in the request') } }],
    });
  });

  it('stays where the slot asks the same of every new value', () => {
    const drafts = draftsOf(asked('enter', ['a.csv', 'b.csv', 'c.csv'], './add # --as csv'));
    expect([served(drafts, 'enter d.csv'), served(drafts, 'enter d.xml')]).toEqual([
      ['./add d.csv --as csv'],
      null,
    ]);
  });

  it('is pointed out to one who makes a reflex by hand', () => {
    const one = episode('refund 12.50', [sh('./refund 12.50 --cents 1250')], on(11));
    expect(draftFromOne(one, { person: 'owner' }).notes[0]).toContain('"1250"');
  });
});

describe('a value that an earlier step printed in every run', () => {
  it.each([
    ['newest: 5.16.0', './roll shop:5.16.0', './roll shop:{{'],
    ['{"image": {"id": "f00dcafe"}}', './roll --image=f00dcafe', './roll --image={{'],
    ['saved to /srv/dumps/shop.sql', './roll /srv/dumps/shop.sql', './roll {{'],
  ])('is taken from that output: %s', (output, command, begins) => {
    const drafts = draftsOf(
      ONE_WEEK.map((day) => episode('roll it out', [sh('./prepare', output), sh(command)], on(day))),
    );
    expect(served(drafts, 'roll it out')?.[1]).toMatch(
      new RegExp(`^${begins.replaceAll('{', '\\{')}prepare\\.\\w+\\}\\}$`),
    );
  });
});
