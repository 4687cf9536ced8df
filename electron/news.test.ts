import { expect, test } from 'vitest';
import { NOW } from '../e2e/support/homes.ts';
import { newsOf, noticesFor, toldAfter } from './news.ts';

const proposal = (id, rest = {}) => ({
  id,
  subject: id,
  summary: `Change ${id}`,
  state: 'pending',
  expires_at: null,
  ...rest,
});
const alert = (alert_type, subject) => ({
  id: alert_type + subject,
  alert_type,
  subject,
  message: `About ${subject}`,
  link: `/skills/${subject}`,
});
const notices = (standing, told = [], silenced = []) =>
  noticesFor(
    newsOf({ proposals: [], alerts: [], incidents: [], guard: true, ...standing }, NOW),
    new Set(told),
    silenced,
  );

test('one new proposal opens that proposal', () => {
  expect(notices({ proposals: [proposal('a'), proposal('b', { state: 'approved' })] })).toEqual([
    { title: 'New proposal: a', body: 'Change a', link: '/inbox/a' },
  ]);
});

test('a candidate that fails its back-test is no news', () => {
  expect(notices({ proposals: [proposal('a', { backtest_failed: true })] })).toEqual([]);
});

test('many of a kind make one notification', () => {
  expect(notices({ proposals: ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => proposal(id)) })).toEqual([
    { title: 'New proposals: 6', body: 'a, b, c, d and 2 more', link: '/inbox' },
  ]);
});

test('nothing is told twice, and a silenced kind not at all', () => {
  const standing = {
    proposals: [proposal('a')],
    alerts: [alert('behavior_drift', 'x'), alert('reflex_suspended', 'y')],
  };
  expect(notices(standing, ['proposal:a'], ['drift']).map((notice) => notice.link)).toEqual(['/skills/y']);
});

test('a proposal near expiry is told again, but only under the guard', () => {
  const inHours = (hours) => new Date(NOW.getTime() + hours * 3_600_000).toISOString();
  const proposals = [
    proposal('soon', { expires_at: inHours(1) }),
    proposal('later', { expires_at: inHours(9) }),
  ];
  const told = ['proposal:soon', 'proposal:later'];
  expect(notices({ proposals }, told).map((notice) => notice.link)).toEqual(['/inbox/soon']);
  expect(notices({ proposals, guard: false }, told)).toEqual([]);
});

test('an incident is told once as it opens, and as it ends only to someone who knew of it', () => {
  const open = {
    id: 'i',
    kind: 'script_error',
    jobs: ['a'],
    job_names: ['Backup'],
    to: null,
    summary: 'Disk full',
  };
  const ended = { ...open, to: NOW.toISOString() };
  expect(notices({ incidents: [open], alerts: [alert('incident', 'Backup')] })).toEqual([
    { title: 'Backup', body: 'Disk full', link: '/jobs/a' },
  ]);
  expect(notices({ incidents: [open] }, ['incident:i'])).toEqual([]);
  expect(notices({ incidents: [ended] }, ['incident:i'])).toEqual([
    { title: 'Backup', body: 'The incident has ended (script fails).', link: '/jobs/a' },
  ]);
  expect(notices({ incidents: [ended] })).toEqual([]);
  expect(notices({ incidents: [ended] }, ['incident_ended:i'])).toEqual([]);
});

test('an incident that a rebuilt index loses and finds again is not told twice', () => {
  const incidents = [{ id: 'x', kind: 'error', jobs: ['a'], open_jobs: ['a'], job_names: ['A'], to: null }];
  const news = newsOf({ proposals: [], alerts: [], incidents, guard: true }, NOW);
  const told = toldAfter([], toldAfter(news, []));
  expect([notices({ incidents }).length, notices({ incidents }, told)]).toEqual([1, []]);
});
