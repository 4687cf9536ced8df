import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { forgetEpisodes } from '../episodes/forget.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { recordVerdict } from '../outcomes/verdicts.ts';
import { collectUses } from './collect.ts';
import { usesSince } from './uses.ts';

const JOB = { kind: 'cron', name: 'backup' } as const;

test("a job's uses are its judged runs, in order, after new runs, late ones, verdicts and forgetting", () => {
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
  const collected = () => {
    read();
    judgeHistory(desk, WHOLE_PASS);
    collectUses(desk, WHOLE_PASS);
    return usesSince(desk, JOB, 0);
  };
  hermes.db.transaction(() => {
    for (let n = 0; n < 240; n++) run(n);
  })();
  expect(collected()).toHaveLength(240);
  const judged = desk.store.sql('SELECT episode_id, outcome FROM outcomes ORDER BY at');

  const idOf = (n: number) => usesSince(desk, JOB, 0)[n]?.episode_id ?? '';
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
      expect(collected()).toMatchObject(judged.all());
    }),
    { numRuns: 24, endOnFailure: true },
  );
});
