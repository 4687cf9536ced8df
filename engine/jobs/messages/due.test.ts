import { expect, test } from 'vitest';
import type { Incident } from '../../../shared/job.ts';
import { dueChanges, freshLedger } from './due.ts';
import { messageFor } from './wording.ts';

const HOME = { name: 'default', path: '/home', sample: false };
const hour = (hours: number) => new Date(Date.UTC(2026, 0, 10) + hours * 3_600_000);

const incident = (jobs: string, from: number, to?: number, rest = {}) =>
  ({
    id: `${jobs[0]}${from}`,
    kind: 'script_error',
    jobs: jobs.split(''),
    open_jobs: to === undefined ? jobs.split('') : [],
    job_names: jobs.toUpperCase().split(''),
    from: hour(from).toISOString(),
    to: to === undefined ? null : hour(to).toISOString(),
    runs: 3,
    cause: 'disk full',
    ...rest,
  }) as Incident;

/** Switches on at hour 0, and gives a function that looks and says what is told. */
function switchedOn(...past: Incident[]) {
  let ledger = freshLedger(past, hour(0));
  return (at: number, ...incidents: Incident[]) => {
    const { due, next } = dueChanges(incidents, ledger, hour(at));
    ledger = next;
    return due.map(({ incident: { to }, jobs }) => `${to ? 'ended' : 'opened'} ${jobs.join('')}`);
  };
}

test('switching on tells nothing of the past, but does tell the end of what is open', () => {
  const past = [incident('a', -9, -1), incident('b', -5)];
  const look = switchedOn(...past);
  expect(look(0.1, ...past)).toEqual([]);
  // Its first bad run came before the switch, and its third after.
  expect(look(1, ...past, incident('c', -0.5))).toEqual(['opened c']);
  expect(look(2, incident('b', -5, 2), incident('c', -0.5))).toEqual(['ended b']);
});

test('an index that loses an incident, and finds it again under another name, tells nothing', () => {
  const look = switchedOn();
  expect(look(2, incident('a', 1))).toEqual(['opened a']);
  expect(look(3)).toEqual([]);
  expect(look(4, incident('a', 1.5, undefined, { kind: 'error' }))).toEqual([]);
  expect(look(5, incident('a', 1, 5))).toEqual(['ended a']);
  expect([look(6), look(20, incident('a', 1.5, 5))]).toEqual([[], []]);
});

test('an outage is told once however many jobs meet it, and so are chats alone', () => {
  const look = switchedOn();
  const id = { id: 'outage' };
  expect(look(2, incident('', 1, undefined, id))).toEqual(['opened ']);
  expect(look(3, incident('a', 1, undefined, id))).toEqual([]);
  expect(look(9, incident('abc', 1, undefined, id))).toEqual([]);
  expect(look(10, incident('abc', 1, 10, id))).toEqual(['ended abc']);
  expect(look(11, incident('', 11))).toEqual(['opened ']);
  expect(look(20, incident('', 11, 12))).toEqual(['ended ']);
});

test('a job that is over an outage, while a daily one keeps it open, is told of when it fails anew', () => {
  const look = switchedOn();
  const outage = (to?: number) => incident('ab', 1, to, { kind: 'no_reply', open_jobs: to ? [] : ['b'] });
  expect(look(1.5, incident('ab', 1, undefined, { kind: 'no_reply' }))).toEqual(['opened ab']);
  expect([3, 4].map((at) => look(at, outage(), incident('a', 2.5)))).toEqual([['opened a'], []]);
  expect([5, 6].map((at) => look(at, outage(), incident('a', 2.5, 5)))).toEqual([['ended a'], []]);
  expect([25, 40].map((at) => look(at, outage(25), incident('a', 2.5, 5)))).toEqual([['ended b'], []]);
});

test('a second trouble beside an open one is told, once', () => {
  const look = switchedOn();
  const first = incident('a', 1, undefined, { kind: 'undelivered' });
  expect(look(2, first)).toEqual(['opened a']);
  expect([4, 5, 30].map((at) => look(at, first, incident('a', 3)))).toEqual([['opened a'], [], []]);
  expect(look(40, first, incident('a', 3, 31))).toEqual([]);
});

test('a job that flaps for days makes three messages, and a fourth once it is steady', () => {
  const look = switchedOn();
  const past: Incident[] = [];
  const told: string[] = [];
  for (let at = 1; at < 72; at++) {
    told.push(...look(at + 0.2, ...past, incident('a', at)));
    past.push(incident('a', at, at + 0.5));
    told.push(...look(at + 0.6, ...past));
  }
  expect(told).toEqual(['opened a', 'ended a', 'opened a']);
  expect([look(77, ...past), look(78, ...past), look(79, ...past)]).toEqual([[], ['ended a'], []]);
});

test('what happened between two looks is told while it is recent, and no job in trouble is said to be well', () => {
  const look = switchedOn();
  expect(look(100, incident('a', 1, 2), incident('b', 90, 99))).toEqual(['ended b']);
  expect(look(200, incident('c', 199))).toEqual(['opened c']);
  expect(look(202, incident('c', 199, 201), incident('c', 201))).toEqual([]);
  expect(look(300, incident('c', 201, 210), incident('c', 299))).toEqual(['opened c']);
});

test('a message says what, since when and why, and stays short whatever a home holds', () => {
  const change = (each: Incident) => ({ incident: each, jobs: each.jobs, flapping: true });
  expect(messageFor([change(incident('a', 1, 2))], [], [{ id: 'a', health: 'paused' }], HOME)).toMatch(
    /⏹ Incident ended: `A` \(paused\)\nScript fails, .+ to .+ \(3 runs\)\.\n`disk full`/,
  );
  const long = { cause: 'x'.repeat(9000), job_names: Array.from({ length: 9 }, () => 'y'.repeat(900)) };
  const many = Array.from({ length: 30 }, () => change(incident('abcdefghi', 1, undefined, long)));
  expect(messageFor(many, [{ id: 'x', subject: 'z'.repeat(900), at: '' }], [], HOME).length).toBeLessThan(
    2000,
  );
});
