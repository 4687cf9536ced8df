import { expect, test } from 'vitest';
import type { Alert } from '../../../shared/alert.ts';
import type { Incident } from '../../../shared/job.ts';
import { links } from '../../../shared/links.ts';
import { DAY_MS } from '../../../shared/time.ts';
import type { Waste } from '../../../shared/waste.ts';
import type { Facts, FailingSkill } from './facts.ts';
import { overviewLines } from './lines.ts';
import type { Memory } from './memory.ts';
import { afterVisit, rank } from './rank.ts';

const at = '2026-12-01T08:00:00.000Z';
const day = (n: number) => new Date(Date.parse(at) + n * DAY_MS);
const FRESH: Memory = { latest: null, previous: null, snoozes: {} };
const NOTHING: Facts = {
  home: '/home',
  problems: [],
  skills: 0,
  jobs: [],
  incidents: [],
  failing: [],
  alerts: [],
  suggestions: [],
  changes: [],
  losses: [],
  candidates: [],
  waste: [],
  library: null,
};

const incident = (id: string, jobs: string[], rest = {}) =>
  ({
    id,
    jobs,
    kind: 'error',
    cause: 'HTTP 401 (request 7)',
    job_names: jobs,
    open_jobs: jobs,
    from: at,
    to: null,
    runs: 3,
    chats: 0,
    summary: id,
    episode_id: null,
    ...rest,
  }) as Incident;
const skill = (name: string, cron_job: string | null = null, rest = {}): FailingSkill => ({
  name,
  failing: 'has failed',
  failures: 2,
  cause: 'no',
  mode: 'm',
  latest: [{ episode_id: name, cron_job }],
  at,
  ...rest,
});
const alert = (alert_type: string, subject: string, link: string): Alert => ({
  id: alert_type,
  alert_type,
  subject,
  message: '',
  at,
  link,
});
const change = (id: string) => ({ id, subject: id, summary: '', form: 'change' as const, created_at: at });
const waste = (job: string, tokens: number) =>
  ({ id: `${job}${tokens}`, job, tokens, episodes: [], edit: null }) as unknown as Waste;

const linesFor = (facts: Partial<Facts>, since?: string) => overviewLines({ ...NOTHING, ...facts }, since);
const shown = (facts: Partial<Facts>, memory = FRESH, now = day(0)) =>
  rank(linesFor(facts), memory, now, true);
const ids = (...args: Parameters<typeof shown>) => shown(...args).lines.map(({ id }) => id);

const snoozing = (facts: Partial<Facts>): Memory => ({
  ...FRESH,
  snoozes: Object.fromEntries(
    linesFor(facts).map(({ id, size, parts }) => [id, { until: day(7).toISOString(), size, parts }]),
  ),
});

test('lines are ranked by harm, then by what is at stake', () => {
  expect(
    ids({
      problems: [
        { file: '/home/skills/a/SKILL.md', message: 'YAML' },
        { file: '/home/state.db', message: 'damaged' },
      ],
      waste: [waste('poll', 9e6), waste('poll', 8e6), waste('scan', 2e5)],
      changes: [change('c')],
      failing: [skill('ship')],
      incidents: [incident('one', ['a'], { runs: 900 }), incident('wide', ['b', 'c'])],
    }),
  ).toEqual([
    'unreadable',
    'incident:wide',
    'incident:one',
    'skill:ship',
    'review',
    'waste:poll',
    'waste:scan',
    'skill-files',
  ]);
});

test('an incident, its alert, its skill, their drift, their rollback and its waste are one line', () => {
  const { lines } = shown({
    incidents: [incident('i', ['backup'])],
    failing: [skill('copy', 'backup')],
    alerts: [
      alert('incident', 'backup', links.cronJob('backup')),
      alert('behavior_drift', 'backup', links.cronJob('backup')),
      alert('behavior_drift', 'copy', links.skill('copy')),
      alert('rollback_suggested', 'copy', links.proposal('back')),
    ],
    changes: [change('back')],
    waste: [waste('backup', 9e6)],
  });
  expect(lines).toMatchObject([{ id: 'incident:i', action: { link: links.proposal('back') } }]);
});

test("a failing skill keeps its own line unless the incident's cause is its cause", () => {
  const latest = [
    { episode_id: 'run', cron_job: 'backup' },
    { episode_id: 'chat', cron_job: null },
  ];
  const count = (cause: string, kind = 'error') =>
    ids({
      incidents: [incident('i', ['backup'], { kind })],
      failing: [skill('copy', null, { cause, latest })],
    }).length;
  expect(count('HTTP 401 (request 9)')).toBe(1);
  expect(count('disk full')).toBe(2);
  expect(count('HTTP 401 (request 9)', 'not_running')).toBe(2);
});

test('jobs that stopped on different days for one reason share a line', () => {
  const stopped = ['a', 'b'].map((job) =>
    incident(job, [job], { kind: 'not_running', cause: 'No scheduler' }),
  );
  expect(shown({ incidents: stopped }).lines).toMatchObject([
    { title: 'Not running (a, b).', evidence: 'No scheduler' },
  ]);
});

test('what changed since the last visit comes first, for the whole of this visit', () => {
  const before = { incidents: [incident('i', ['a'])], failing: [skill('ship')] };
  const now = { ...before, failing: [skill('ship', null, { failures: 4 })], changes: [change('c')] };
  const yesterday = afterVisit(FRESH, linesFor(before), day(0));
  const today = afterVisit(yesterday, linesFor(now), day(1));
  for (const memory of [yesterday, today])
    expect(shown(now, memory, day(1)).lines).toMatchObject([
      { id: 'skill:ship', change: 'worse' },
      { id: 'review', change: 'new' },
      { id: 'incident:i', change: null },
    ]);
  expect(ids(now, today, day(2))).toEqual(['incident:i', 'skill:ship', 'review']);
});

test('an incident that ended while the operator was away is told, and all is well', () => {
  const incidents = [incident('i', ['a'], { to: day(1).toISOString() })];
  expect(rank(linesFor({ incidents }, at), FRESH, day(2), true)).toMatchObject({
    state: 'well',
    lines: [{ id: 'ended' }],
  });
  expect(linesFor({ incidents }, day(2).toISOString())).toEqual([]);
});

test('a snoozed incident is not "well", and is back when it is due or spreads', () => {
  const memory = snoozing({ incidents: [incident('i', ['a'])] });
  const lasting = { incidents: [incident('i', ['a'], { runs: 400 })] };
  expect(shown(lasting, memory)).toMatchObject({ state: 'snoozed', lines: [] });
  expect(shown(lasting, afterVisit(memory, linesFor(lasting), day(1)), day(8)).lines).toMatchObject([
    { change: 'new' },
  ]);
  expect(shown({ incidents: [incident('i', ['a', 'b'])] }, memory).lines).toMatchObject([
    { change: 'worse' },
  ]);
  expect(afterVisit(memory, [], day(1)).snoozes).toEqual({});
});

test('a snooze hides only the trouble that was there when it was set', () => {
  const before = { incidents: [incident('i', ['a'])] };
  const hidden = (now: Partial<Facts>, then: Partial<Facts> = before) =>
    ids(now, snoozing(then)).length === 0;
  expect(hidden({ incidents: [incident('i', ['a'], { cause: 'HTTP 401 (request 93)' })] })).toBe(true);
  expect(hidden({ incidents: [incident('i', ['a'], { cause: 'No space left on device' })] })).toBe(false);
  expect(hidden({ ...before, failing: [skill('copy', 'a')] })).toBe(false);

  const gap = { id: 'gap', code: 'job_needs_skill', message: 'a needs copy', skill: null, job: 'a' };
  const library = { warnings: [gap], unused_prompt_tokens: 0 } as Facts['library'];
  expect(hidden({ ...before, library })).toBe(false);

  const problem = (message: string) => ({ problems: [{ file: '/home/state.db', message }] });
  expect(hidden(problem('is damaged'), problem('is of a newer Hermes'))).toBe(false);

  const latest = [{ episode_id: 'e', cron_job: null }];
  const [ship, pack] = [skill('ship', null, { latest }), skill('pack', null, { latest })];
  expect(hidden({ failing: [ship, pack] }, { failing: [ship] })).toBe(false);
});

test('a job that has recovered is no longer part of an open incident', () => {
  const { lines } = shown({
    incidents: [incident('i', ['a', 'b'], { open_jobs: ['b'] })],
    failing: [skill('copy', 'a')],
  });
  expect(lines).toMatchObject([{ action: { link: links.cronJob('b') } }, { id: 'skill:copy' }]);
});

test('a job that does not run has nothing to save', () => {
  const incidents = [incident('i', ['poll'], { kind: 'not_running' })];
  expect(ids({ incidents, waste: [waste('poll', 9e6)] })).toEqual(['incident:i']);
});

test('all is well only once everything is read', () => {
  expect(shown({}).state).toBe('well');
  expect(rank([], FRESH, day(0), false).state).toBe('reading');
  expect(shown({ problems: [{ file: '/home/cron/jobs.json', message: 'bad' }] }).state).toBe('trouble');
});
