import { expect, it } from 'vitest';
import { testDesk } from '../../../../e2e/support/desk.ts';
import { sh } from '../../../../e2e/support/episode.ts';
import { cronRun } from '../../../../e2e/support/mining.ts';
import type { Candidate } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { saveEpisodes } from '../../../episodes/save.ts';

const run = (day: number, command = './report') =>
  cronRun(day, [sh(command, `${day} rows`)], { reply: `Run ${day * 7} went well.` });

it.each([20, 119])(
  'counts steady runs after %i without mining, and gets what mining would',
  async (before) => {
    const { desk, api } = testDesk();
    const after = async (runs: Episode[]) => {
      saveEpisodes(desk, runs);
      await api.app.refresh();
      const [candidate] = (await api.candidates.list()) as [Candidate];
      expect(await api.candidates.backtest({ yaml: candidate.yaml })).toMatchObject(candidate.backtest);
      return {
        ...candidate,
        added: desk.store.sql("SELECT ledger ->> 'added' FROM candidates").pluck().get(),
      };
    };
    const first = await after(
      Array.from({ length: before }, (_, i) => run(i + 1, i === 5 ? './other' : undefined)),
    );
    await after([run(before + 1)]);
    const newest = run(before + 4);
    const steady = await after([
      cronRun(before + 2, [sh('./report', 'Error: no disk', 1)], { reply: 'It failed.' }),
      run(before + 3),
      newest,
    ]);
    expect(steady).toMatchObject({ added: 4, yaml: first.yaml, evidence_key: first.evidence_key });
    expect(steady.episodes.at(-1)?.id).toBe(newest.id);
    expect(await after([run(before + 5, './mend')])).toMatchObject({ added: 0 });
  },
);
