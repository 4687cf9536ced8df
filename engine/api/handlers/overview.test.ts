import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT, testDesk } from '../../../e2e/support/desk.ts';
import { episode, sh } from '../../../e2e/support/episode.ts';
import { StateWriter } from '../../../e2e/support/state-writer.ts';
import { saveEpisodes } from '../../episodes/save.ts';
import { directClient } from '../client.ts';

test('the overview follows a home from unread to failing, snoozed, worse and unreadable', async () => {
  const { api, desk, home } = testDesk();
  mkdirSync(join(home, 'skills/ship'));
  writeFileSync(
    join(home, 'skills/ship/SKILL.md'),
    '---\nname: ship\ndescription: Ship it.\n---\nRun ./ship.\n',
  );
  const failing = async (error: string) => {
    const skills = [{ name: 'ship', via: 'slash' as const, text_hash: null }];
    saveEpisodes(desk, [episode('ship it', [sh('./ship', error, 1)], { skills })]);
    await api.app.refresh();
    return api.overview.read();
  };
  expect((await api.overview.read()).state).toBe('reading');
  await api.app.refresh();
  expect(await api.overview.read()).toMatchObject({ used: false, lines: [] });
  new StateWriter(home).db.close();
  expect(await failing('no lane 4')).toMatchObject({ state: 'well', lines: [] });
  expect((await failing('no lane 5')).lines).toMatchObject([
    { id: 'skill:ship', evidence: 'no lane 5', action: { suggestion: { action: 'Improve' } } },
  ]);

  const line = { id: 'skill:ship', days: 7 };
  await expect(directClient(desk, AGENT).overview.snooze(line)).rejects.toThrow(/Only the operator/);
  await api.overview.snooze(line);
  expect((await api.overview.read()).state).toBe('snoozed');
  await api.overview.unsnooze(line);
  expect((await api.overview.read()).state).toBe('trouble');
  await api.overview.snooze(line);
  expect((await failing('no lane 6')).lines).toMatchObject([{ change: 'worse', evidence: 'no lane 6' }]);

  writeFileSync(join(home, 'state.db'), 'this is no database, though it is long enough to have a header');
  await api.app.refresh();
  expect((await api.overview.read()).lines[0]).toMatchObject({ kind: 'unreadable' });
});
