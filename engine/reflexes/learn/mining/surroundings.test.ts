import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testDesk } from '../../../../e2e/support/desk.ts';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { cronRun } from '../../../../e2e/support/mining.ts';
import { saveEpisodes } from '../../../episodes/save.ts';

it.each([
  ['config.yaml', 'timezone: Pacific/Kiritimati\n'],
  ['.env', 'HERMES_TIMEZONE="Pacific/Kiritimati"\r\n'],
])('reads the clock, and a request’s "yesterday", in the time zone of Hermes’s %s', async (name, text) => {
  const { desk, api, home, clock } = testDesk();
  // At 11:00 UTC it is already the next day here, and nowhere that a machine is likely to be.
  writeFileSync(join(home, name), text);
  const at = (day: number) => `2026-03-${day}T10:30:00.000Z`;
  saveEpisodes(desk, [
    ...[11, 12, 13, 14].map((day) =>
      cronRun(day, [sh(`./report 2026-03-${day + 1}`, 'ok')], { at: at(day) }),
    ),
    episode('errors since 2026-03-01', [sh('./errors 2026-03-01', 'ok')], { at: at(10) }),
    episode('errors since 2026-03-02', [sh('./errors 2026-03-02', 'ok')], { at: at(11) }),
    episode('errors since yesterday', [sh('./errors 2026-03-12', 'ok')], { at: at(12) }),
    episode('errors since today', [sh('./errors 2026-03-14', 'ok')], { at: at(13) }),
  ]);
  await api.app.refresh();
  const candidates = await api.candidates.list();
  expect(candidates.map(({ backtest }) => backtest)).toMatchObject([{ agreed: 4 }, { agreed: 1 }]);
  expect(candidates.find(({ cron_job }) => cron_job)?.yaml).toContain('./report {{today}}');

  clock.now = new Date(at(20));
  const requests = [{ text: 'Send the daily report.', cron_job: 'job1' }, { text: 'errors since yesterday' }];
  const decisions = await api.routing.route({ requests, what_if: true });
  expect(decisions.map(({ steps }) => steps[0]?.args.command)).toEqual([
    './report 2026-03-21',
    './errors 2026-03-20',
  ]);
});

it('names a skill’s own script from the skill’s folder, wherever that now is', async () => {
  const { desk, api, home, work } = testDesk();
  const folder = join(home, 'skills', 'ops', 'greeter');
  mkdirSync(join(folder, 'scripts'), { recursive: true });
  writeFileSync(join(folder, 'SKILL.md'), '---\nname: greeter\ndescription: Greets.\n---\nRun greet.py.\n');
  writeFileSync(join(folder, 'scripts', 'greet.py'), 'print("hello")\n');
  const greet = (who: string, script: string) =>
    episode(`greet ${who}`, [sh(`python3 ${script} ${who}`, 'hello')], {
      cwd: work,
      skills: [{ name: 'greeter', via: 'skill_view', text_hash: null }],
    });
  const recorded = '/home/op/.hermes/skills/greeter/scripts/greet.py';
  saveEpisodes(
    desk,
    ['Ada', 'Bo', 'Cy', 'Ada'].map((who) => greet(who, recorded)),
  );
  await api.app.refresh();
  const [candidate] = await api.candidates.list();
  expect(candidate).toMatchObject({
    yaml: expect.stringContaining('python3 {{skill_dir}}/scripts/greet.py'),
    backtest: { agreed: 1, wrong: 0 },
  });
  const script = join(folder, 'scripts', 'greet.py');
  expect((await api.reflexes.outline({ id: candidate?.id }))?.scripts).toMatchObject([
    { path: 'scripts/greet.py' },
  ]);
  const [decision] = await api.routing.route({ requests: [{ text: 'greet Bo' }], what_if: true });
  expect(decision?.steps[0]?.args.command).toBe(`python3 ${script} Bo`);
});
