import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { forgetEpisodes } from '../episodes/forget.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { recordVerdict } from '../outcomes/verdicts.ts';
import { usesOf } from './busy-records.ts';
import { collectUses } from './collect.ts';
import { usesSince } from './uses.ts';

const JOB = { kind: 'cron', name: 'backup' } as const;

test("a busy job's held uses equal the index's after new runs, late ones, verdicts and forgetting", () => {
  const { desk, hermes, read } = writtenHome();
  const start = hermes.clock;
  let runs = 0;
  const run = (minute: number) => {
    hermes.clock = start + minute * 60;
    const id = `cron_backup_20260101_${String(runs++).padStart(6, '0')}`;
    hermes.session(id, [user('back up'), ...ran('bin/backup'), reply('Done.')], {
      source: 'cron',
      ended_at: hermes.clock + 9,
    });
  };
  const held = () => {
    read();
    judgeHistory(desk, WHOLE_PASS);
    collectUses(desk, WHOLE_PASS);
    return usesOf(desk, JOB);
  };
  hermes.db.transaction(() => {
    for (let n = 0; n < 240; n++) run(n);
  })();
  const [oldest] = held();
  run(240);
  expect(held()[0]).toBe(oldest);

  const idOf = (n: number) => usesOf(desk, JOB)[n]?.episode_id ?? '';
  const changes = {
    run: () => run(runs),
    late: (n: number) => run(n + runs / 1000),
    verdict: (n: number) =>
      recordVerdict(desk, OPERATOR, { episode_id: idOf(n), outcome: 'failure', by: 'operator' }),
    forget: (n: number) => forgetEpisodes(desk, OPERATOR, { ids: [idOf(n)] }),
  };
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(changes)), fc.nat(200), (change, n) => {
      change(n);
      expect(held()).toEqual(usesSince(desk, JOB, 0));
    }),
    { numRuns: 24, endOnFailure: true },
  );
});

test('a job and its skill are both held, though together they pass the limit', () => {
  const { desk } = writtenHome();
  desk.store.db.exec(`
    WITH RECURSIVE runs (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM runs WHERE n < 13000)
    INSERT INTO uses (kind, name, at, position, episode_id, session_id, outcome, confirmed, carried, platform,
                      shared_chat, by_reflex, api_calls, tool_calls, tools, errors, usage_exact)
    SELECT value, 'backup', n, 0, n, n, 'success', 0, 0, 'cron', 0, 0, 1, 0, '[]', 0, 1
    FROM runs, json_each('["cron", "skill"]')`);
  const skill = { ...JOB, kind: 'skill' } as const;
  const [ofJob, ofSkill] = [usesOf(desk, JOB), usesOf(desk, skill)];

  expect(ofJob).toHaveLength(13_000);
  expect(usesOf(desk, JOB)).toBe(ofJob);
  expect(usesOf(desk, skill)).toBe(ofSkill);
});
