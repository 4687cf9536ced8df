import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { call, episode, sh } from '../../e2e/support/episode.ts';
import type { Episode } from '../../shared/episode.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { noteSkillText, seenText } from '../episodes/skill-texts.ts';
import { slowerSchedule } from './slower.ts';

const PROMPT = 'Run ./kiln-watch and tell me of anything new.';
const SKILLS = {
  glazing: 'Mix with `glazecalc batch --dry`.',
  firing: 'Run `./kiln-watch`.',
  tone: 'Be brief. Write `degrees`, not `deg C`, and begin:\n```\ndear potters\n```',
  rescue: 'If it breaks:\n```sh\nkilnctl reset\n```',
};

/** A job that ran 80 times in the last day. */
async function withRuns(run: (n: number) => Partial<Episode>, job: object = {}) {
  const made = testDesk();
  const schedule = { kind: 'interval', minutes: 5, display: 'every 5m' };
  mkdirSync(join(made.home, 'cron'), { recursive: true });
  writeFileSync(
    join(made.home, 'cron/jobs.json'),
    JSON.stringify({ jobs: [{ id: 'kiln', name: 'Kiln watch', prompt: PROMPT, schedule, ...job }] }),
  );
  const now = made.desk.now();
  for (const [name, text] of Object.entries(SKILLS))
    noteSkillText(made.desk, seenText(name, text.padEnd(2000, '.'), null, ''), now.toISOString());
  const runs = Array.from({ length: 80 }, (_, n) => {
    const { steps = [sh('./kiln-watch', `${900 + n} °C`)], ...rest } = run(n);
    const at = new Date(now.getTime() - (80 - n) * 300_000).toISOString();
    const own = { kind: 'cron', platform: 'cron', cron_job: 'kiln', at, reply: `At ${900 + n} °C.` } as const;
    return episode(PROMPT, steps, { ...own, tokens: 5000 * (steps.length + 1), ...rest });
  });
  saveEpisodes(made.desk, runs);
  await made.api.app.refresh();
  return { ...made, found: await made.api.spending.waste() };
}

const loading = (via: 'cron' | 'skill_view', ...names: string[]) =>
  names.map((name) => ({ name, via, text_hash: null }));

test('a job that has something new to say each time wastes nothing', async () => {
  expect((await withRuns(() => ({}))).found).toEqual([]);
});

test('silence, digging and polling are each named with their tokens, and a remedy ends its finding', async () => {
  const { api, found } = await withRuns((n) => ({
    steps: [sh('./kiln-watch', ''), ...(n % 4 === 0 ? [sh('ls -l'), sh(`tail -n ${n} kiln.log`, 'ok')] : [])],
    reply: '[SILENT]',
  }));
  expect(found.map(({ kind, tokens }) => [kind, tokens])).toEqual([
    ['silent_runs', 1_000_000],
    ['too_frequent', 980_000],
    ['digging', 200_000],
  ]);
  expect(found[0]).toMatchObject({ job_name: 'Kiln watch', action: 'Review the reflex' });
  expect(found[1]?.edit).toEqual({ schedule: 'every 30m' });
  const { id } = await api.jobEdits.propose({ job: 'kiln', edit: found[2]?.edit ?? {} });
  await api.inbox.approve({ id });
  expect((await api.jobEdits.editable({ job: 'kiln' }))?.prompt).toMatch(
    /^Run \.\/kiln-watch.*\n\nA command that/,
  );
  expect((await api.spending.waste()).map(({ kind }) => kind)).not.toContain('digging');
  const slower = await api.jobEdits.propose({ job: 'kiln', edit: found[1]?.edit ?? {} });
  await api.inbox.approve({ id: slower.id });
  expect((await api.spending.waste()).map(({ kind }) => kind)).toEqual(['silent_runs']);
});

test('work after an empty output is no digging, and a job that writes is no poll', async () => {
  const { found } = await withRuns((n) => ({
    steps: [sh('cp kiln.log /backup/'), sh('./kiln-watch'), ...(n % 4 === 0 ? [sh('rm kiln.lock')] : [])],
  }));
  expect(found).toEqual([]);
});

test('a skill is idle only if it gives commands and no run uses them', async () => {
  const skills = Object.keys(SKILLS);
  const broken = { steps: [sh('kilnctl reset', 'No answer', 1)], reply: 'I could not reset the kiln.' };
  const { found } = await withRuns((n) => ({ skills: loading('cron', ...skills), ...(n === 9 && broken) }), {
    skills,
  });
  expect(found).toMatchObject([{ kind: 'unused_skill', edit: { drop_skills: ['glazing'] } }]);
  expect(found[0]?.tokens).toBeCloseTo(81_000, -4);
});

test('a skill that the model loads on some runs, and does as well without, is loaded for nothing', async () => {
  const { found } = await withRuns((n) =>
    n % 2
      ? {}
      : {
          skills: loading('skill_view', 'firing'),
          steps: [call('skill_view', { name: 'firing' }), sh('./kiln-watch', `${n} °C`)],
        },
  );
  expect(found).toMatchObject([
    { id: 'unused_skill:kiln:firing', message: expect.stringContaining('40 of its last 80') },
  ]);
});

const research = (n: number) => call('web_search', { query: ['ash', 'salt', 'raku', 'tin', 'iron'][n % 5] });
const lookUp = (n: number) => [research(n), sh(`cat notes/${n}.md`, `${n}`)][n % 2]!;

test.each<[string, (n: number) => Partial<Episode>]>([
  ['research after a step that never prints', (n) => ({ steps: [sh('./kiln-watch', ''), lookUp(n)] })],
  ['research after the same list of topics', (n) => ({ steps: [sh('./kiln-watch', 'Glazes'), lookUp(n)] })],
  [
    'following up one check while another is empty',
    (n) => ({
      steps: [sh('./kiln-watch', ''), sh('./orders', `Order ${n}`), ...(n % 4 ? [] : [lookUp(n / 4)])],
    }),
  ],
  [
    'tidying in silence',
    (n) => ({
      steps: [sh('./kiln-watch', `${n}`), sh([`rm ${n}.tmp`, `mv ${n}.log old/`][n % 2]!)],
      reply: '[SILENT]',
    }),
  ],
])('%s is no waste', async (_what, run) => {
  expect((await withRuns(run)).found).toEqual([]);
});

test('silent runs without a skill do not show that a report needs none', async () => {
  const { found } = await withRuns((n) =>
    n % 2
      ? { reply: '[SILENT]' }
      : {
          skills: loading('skill_view', 'firing'),
          steps: [call('skill_view', { name: 'firing' }), sh('./kiln-watch', `${n} °C`)],
        },
  );
  expect(found.map(({ kind }) => kind)).toEqual(['silent_runs']);
});

test('the few runs that a script lets through say nothing of the schedule', () => {
  expect(slowerSchedule({ kind: 'interval', minutes: 5 }, 100, 240)).toBeNull();
});

test('a paused job wastes nothing', async () => {
  expect((await withRuns(() => ({ reply: '[SILENT]' }), { enabled: false })).found).toEqual([]);
});

test.each([
  ['*/5 * * * *', 5, '*/30 * * * *'],
  ['*/15 8-18 * * 1-5', 15, '0 8-18 * * 1-5'],
  ['*/30 * * * *', 30, '0 */3 * * *'],
  ['*/30 */2 * * *', 30, '0 */2 * * *'],
  ['20 */2 * * 6', 120, '20 */12 * * 6'],
  ['0 8-18 * * *', 60, undefined],
  ['0 7 * * *', 1440, undefined],
])('a slower schedule for "%s" keeps its hours and days', (expr, gap, slower) => {
  expect(slowerSchedule({ kind: 'cron', expr }, 100, gap)?.schedule).toBe(slower);
});
