import { expect, test } from 'vitest';
import { Dice } from '../../e2e/support/dice.ts';
import type { Incident, RunStatus } from '../../shared/job.ts';
import { idleRuns } from './idle.ts';
import { grouped, incidentOf } from './incidents.ts';
import { type JudgedRun, stretchesIn } from './stretches.ts';

const MARKS: Record<string, RunStatus> = {
  '.': 'ok',
  _: 'ok',
  '?': 'unknown',
  e: 'error',
  E: 'error',
  s: 'script_error',
  n: 'no_reply',
  u: 'undelivered',
};

/** A run a millisecond, one for each mark but a space. `_` is silent, `.` was delivered, and `E` failed and was not. */
function runsOf(marks: string, model = 'main'): JudgedRun[] {
  return Array.from(marks).flatMap((mark, at) => {
    const status = MARKS[mark];
    const facts = {
      silent: mark === '_',
      answered: mark !== 'n',
      delivered: mark === '.',
      undelivered: /[uE]/.test(mark) ? '' : null,
    };
    return status ? { at, status, cause: null, model, episode_id: null, ...facts } : [];
  });
}

const told = (marks: string, needed = 3): string[] =>
  stretchesIn('job', runsOf(marks), needed).map(
    ({ kind, from, to, runs }) => `${kind} ${from}-${to ?? ''} x${runs}`,
  );

test.each([
  ['..ee.ee.', []],
  ['..eee', ['error 2- x3']],
  ['.eeee.eee.', ['error 1-5 x4', 'error 6-9 x3']],
  ['.ene.', ['error 1-4 x3']],
  ['.eeenneee', ['error 1- x8']],
  ['.eeennnnee.', ['error 1-10 x5', 'no_reply 4-8 x4']],
  ['.nnne', ['no_reply 1-4 x3', 'error 4- x1']],
  ['.eeesss', ['error 1-4 x3', 'script_error 4- x3']],
  ['.ee??e??', ['error 1- x3']],
  ['.eee???', ['error 1-6 x3']],
  ['.nnn?', ['no_reply 1-4 x3']],
  ['.u__u_u__', ['undelivered 1- x3']],
  ['.uuu_.', ['undelivered 1-5 x3']],
  ['.uu', []],
  ['.uEu', ['undelivered 1- x3']],
  ['__u_', ['undelivered 2- x1']],
])('the runs %s make %j', (marks, stretches) => {
  expect(told(marks)).toEqual(stretches);
});

test('one bad run is enough for a daily job', () => {
  expect(told('.e.n', 1)).toEqual(['error 1-2 x1', 'no_reply 3- x1']);
});

type Home = Record<string, { marks: string; model?: string; needed?: number }>;

function incidentsOf(home: Home, until = Number.POSITIVE_INFINITY): Incident[] {
  const jobs = Object.entries(home).map(([job, { marks, model, needed = 3 }]) => ({
    job,
    needed,
    runs: runsOf(marks.slice(0, until), model),
  }));
  const answered = (model: string, after: number, before: number): boolean =>
    jobs.some(({ runs }) =>
      runs.some((run) => run.answered && run.model === model && run.at > after && run.at < before),
    );
  const stretches = jobs.flatMap(({ job, runs, needed }) => stretchesIn(job, runs, needed));
  return grouped(stretches, answered).map((group) => incidentOf(group, (job) => job, 0));
}

test('one outage is one incident, apart from a later one and from a job whose own model has gone', () => {
  const incidents = incidentsOf({
    gone: { marks: '.nnnnnnnnnnnnnnnnnnnnnnnn', model: 'withdrawn' },
    often: { marks: '......nnnnn.....nnnn.....' },
    other: { marks: '. . . n n n . . . . . . .', model: 'sibling' },
    daily: { marks: '.      n                 ', needed: 1 },
  });
  expect(incidents.map(({ jobs, open_jobs, runs }) => [jobs, open_jobs, runs])).toEqual([
    [['gone'], ['gone'], 24],
    [['daily', 'often', 'other'], ['daily'], 9],
    [['often'], [], 4],
  ]);
  expect(incidents[1]?.summary).toMatch(/^daily has had no answer from the model in 1 run since /);
});

test('as any history grows, an incident keeps its id, stays closed, and is open just while a job is in trouble', () => {
  const dice = new Dice(20);
  const history = (): string =>
    Array.from({ length: 12 }, () => dice.pick(Array.from('...ennns')).repeat(dice.between(1, 5)))
      .join('')
      .padEnd(40, '.');
  for (let round = 0; round < 20; round++) {
    const home: Home = {
      a: { marks: history() },
      b: { marks: history() },
      c: { marks: history(), model: 'other' },
      d: { marks: history(), needed: 1 },
    };
    let before: Incident[] = [];
    for (let until = 1; until <= 40; until++) {
      const now = incidentsOf(home, until);
      const open = new Set(now.flatMap(({ open_jobs }) => open_jobs));
      for (const [job, { marks, needed = 3 }] of Object.entries(home))
        expect(open.has(job)).toBe(until >= needed && !marks.slice(until - needed, until).includes('.'));
      const byId = new Map(now.map((incident) => [incident.id, incident]));
      expect(byId.size).toBe(now.length);
      expect(before.filter(({ id, kind }) => byId.get(id)?.kind !== kind)).toEqual([]);
      expect(before.filter(({ id, to }) => to !== null && byId.get(id)?.to === null)).toEqual([]);
      before = now;
    }
  }
});

/** `w` used a tool; `_` was silent without one, and `r` reported without one. A capital follows an edit of the prompt. */
function idleIn(marks: string, hoursApart = 1): string {
  const runs = Array.from(marks, (mark, at) => ({
    at: at * hoursApart * 3_600_000,
    worked: /w/i.test(mark),
    silent: /[_S]/.test(mark),
    prompt: Number(/[A-Z]/.test(marks.slice(0, at + 1))),
  }));
  const idle = idleRuns(runs);
  return runs.map((run, at) => (idle.has(run) ? 'i' : marks[at])).join('');
}

test.each([
  ['wwwww__r', 'wwwwwiii'],
  ['www____', 'www____'],
  ['rrrrrr___', 'rrrrrr___'],
  ['wwwwwRrr', 'wwwwwRrr'],
  ['wwwwwS__', 'wwwwwiii'],
  ['ww___ww___wwww___', 'ww___ww___wwww___'],
  ['ww_www_ww_ww___', 'ww_www_ww_wwiii'],
])('of the runs %s, these are idle: %s', (marks, idle) => {
  expect(idleIn(marks)).toBe(idle);
});

test('an idle spell long ago does not excuse the next, as a nightly rest does', () => {
  const marks = `${'w'.repeat(6)}${'_'.repeat(12)}${'w'.repeat(20)}___`;
  expect(idleIn(marks, 24)).toMatch(/wiii$/);
  expect(idleIn(marks, 0.5)).toMatch(/w___$/);
});
