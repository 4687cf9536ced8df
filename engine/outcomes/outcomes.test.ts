import { expect, test } from 'vitest';
import { AGENT, OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import type { EpisodeFilter } from '../../shared/contract/outcomes.ts';
import type { Episode } from '../../shared/episode.ts';
import { outcomeWord } from '../../shared/outcome.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { outcomeOf } from './outcomes.ts';
import { recordVerdict } from './verdicts.ts';

const using = (name: string): Partial<Episode> => ({ skills: [{ name, via: 'slash', text_hash: null }] });

async function deskWith(episodes: Episode[]): Promise<ReturnType<typeof testDesk>> {
  const made = testDesk();
  saveEpisodes(made.desk, episodes);
  await made.api.app.refresh();
  return made;
}

test('a later turn revises an outcome, and forgetting that turn takes its words out of the evidence', async () => {
  const first = episode('total for May', [sh('./total may', '40')]);
  const { desk, api } = await deskWith([first]);
  const revision = () =>
    desk.store.sql('SELECT revision FROM outcomes WHERE episode_id = ?').pluck().get(first.id);
  const seen = Number(revision());
  expect(outcomeOf(desk, first.id)?.outcome).toBe('success');

  const second = episode("That's wrong", [], { session_id: first.session_id, position: 1 });
  saveEpisodes(desk, [second]);
  await api.app.refresh();
  expect(outcomeOf(desk, first.id)?.outcome).toBe('failure');
  expect(revision()).toBeGreaterThan(seen);

  await api.episodes.forget({ ids: [second.id] });
  expect(outcomeOf(desk, second.id)).toBeNull();
  expect(JSON.stringify(outcomeOf(desk, first.id))).not.toContain('wrong');
});

test("the operator's verdict outranks a model's, which outranks an unconfirmed success and confirms nothing", async () => {
  const run = episode('sync', [sh('./sync', 'ok')]);
  const { desk, api } = await deskWith([run]);
  recordVerdict(desk, OPERATOR, { episode_id: run.id, outcome: 'failure', by: 'model' });
  expect(outcomeOf(desk, run.id)).toMatchObject({ outcome: 'failure', judged_by: 'model' });
  expect((await api.outcomes.weights()).verdicts).toBe(0);

  await api.outcomes.verdict({ id: run.id, outcome: 'success' });
  recordVerdict(desk, OPERATOR, { episode_id: run.id, outcome: 'success', by: 'model' });
  expect(outcomeOf(desk, run.id)).toMatchObject({ confirmed: true, judged_by: 'operator' });
  expect(await api.outcomes.verdict({ id: run.id, outcome: null })).toMatchObject({
    confirmed: false,
    judged_by: 'model',
  });
  expect(() =>
    recordVerdict(desk, AGENT, { episode_id: run.id, outcome: 'success', by: 'operator' }),
  ).toThrow(/Only the operator/);
});

test('verdicts retune the outcomes that the operator has not checked, say which, and outlive the index', async () => {
  const noisy = 'abcdefghi'
    .split('')
    .map((name) => episode('sync', [sh('./sync', 'ERROR: cache is cold')], using(name)));
  const { desk, api } = await deskWith(noisy);
  const unchecked = noisy.pop()?.id ?? '';
  expect(outcomeOf(desk, unchecked)?.outcome).toBe('failure');
  const outcomes = async () =>
    new Map((await api.outcomes.list({})).episodes.map((row) => [row.id, outcomeWord(row)]));
  for (const { id } of noisy) {
    const were = await outcomes();
    const { changed } = await api.outcomes.verdict({ id, outcome: 'success' });
    await api.app.refresh();
    const others = [...(await outcomes())].filter(([other, now]) => other !== id && now !== were.get(other));
    expect(changed).toEqual(others.map(([other]) => ({ id: other, from: 'failure', to: 'clean' })));
  }
  expect(outcomeOf(desk, unchecked)).toMatchObject({ outcome: 'success', judged_by: 'signals' });
  expect(await api.outcomes.weights()).toMatchObject({ verdicts: 8, agreed_before: 0, agreed_after: 8 });

  const before = await api.outcomes.list({});
  desk.store.db.exec("DELETE FROM outcomes; DELETE FROM cursors WHERE name LIKE 'outcomes:%'");
  await api.app.refresh();
  expect(await api.outcomes.list({})).toEqual(before);
});

test('overruling one skill five times running raises an alert', async () => {
  const runs = Array.from({ length: 5 }, () => episode('sync', [sh('./sync', 'ok')], using('sync')));
  const { api } = await deskWith(runs);
  for (const { id } of runs) await api.outcomes.verdict({ id, outcome: 'failure' });
  expect(await api.app.alerts()).toContainEqual(
    expect.objectContaining({ alert_type: 'consecutive_misclassification', subject: 'sync' }),
  );
});

test('a skill with no confirmed success asks for a verdict until it has one', async () => {
  const runs = Array.from({ length: 4 }, () => episode('sync', [sh('./sync', 'ok')], using('sync')));
  const { api } = await deskWith([...runs, episode('ship', [sh('./ship', 'no', 1)], using('ship'))]);
  const id = runs.at(-1)?.id ?? '';
  expect(await api.outcomes.questions()).toMatchObject([{ id }]);
  await api.outcomes.verdict({ id, outcome: 'success' });
  expect(await api.outcomes.questions()).toEqual([]);
});

test('each filter narrows the list, and pages cover it once', async () => {
  const a = episode('water the plants', [sh('./water', 'dry', 1)], using('garden'));
  const b = episode('report', [sh('./report', 'ok')], {
    kind: 'cron',
    cron_job: 'job',
    platform: 'cron',
    model: 'small',
  });
  const c = episode('hello', [], { platform: 'telegram', sender: '7', at: b.at });
  const { api } = await deskWith([a, b, c]);
  const cases: [EpisodeFilter, Episode[]][] = [
    [{ skill: 'garden' }, [a]],
    [{ outcome: 'failure' }, [a]],
    [{ outcome: 'clean' }, [b]],
    [{ cron_job: 'job' }, [b]],
    [{ model: 'small' }, [b]],
    [{ platform: 'telegram' }, [c]],
    [{ person: 'telegram:7' }, [c]],
    [{ since: b.at }, [c, b]],
    [{ until: b.at }, [a]],
    [{ days: 100_000 }, [c, b, a]],
    [{ search: 'plant dry' }, [a]],
    [{ ids: [b.id, 'gone'] }, [b]],
  ];
  for (const [filter, wanted] of cases) {
    expect((await api.outcomes.list({ filter })).episodes.map(({ id }) => id)).toEqual(
      wanted.map(({ id }) => id),
    );
  }
  const first = await api.outcomes.list({ limit: 1 });
  const rest = await api.outcomes.list({ after: first.next });
  expect([first.total, ...[...first.episodes, ...rest.episodes].map(({ id }) => id)]).toEqual([
    3,
    c.id,
    b.id,
    a.id,
  ]);
});

test("a busy skill's episodes are listed and counted as a rare one's are", async () => {
  const all = Array.from({ length: 1700 }, (_, n) =>
    episode(`job ${n}`, [sh('./job', 'ok')], {
      ...using(n % 10 === 0 ? 'rare' : 'busy'),
      at: new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString(),
    }),
  );
  const { api } = await deskWith(all);
  for (const skill of ['rare', 'busy']) {
    const ids = all
      .filter(({ skills }) => skills[0]?.name === skill)
      .map(({ id }) => id)
      .reverse();
    for (const filter of [{ skill }, { skill, outcome: 'success' as const }]) {
      const first = await api.outcomes.list({ filter, limit: 20 });
      const second = await api.outcomes.list({ filter, limit: 20, after: first.next });
      expect(first.total).toBe(ids.length);
      expect([...first.episodes, ...second.episodes].map(({ id }) => id)).toEqual(ids.slice(0, 40));
    }
  }
});
