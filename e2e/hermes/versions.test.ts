import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { testDesk } from '../support/desk.ts';
import { put, skillText } from '../support/files.ts';
import { startHermes } from './hermes.ts';
import { follows } from './model.ts';
import { venv } from './venv.ts';

describe.skipIf(!venv)('versions, with real Hermes', () => {
  it("traces Hermes's patch to its episode, and after a rollback Hermes loads the old text", async () => {
    const scratch = testDesk();
    const { api, home, clock } = scratch;
    put(home, 'skills/web/deploy/SKILL.md', skillText('deploy', 'Build first.'));
    const args = {
      action: 'patch',
      name: 'deploy',
      old_string: 'Build first.',
      new_string: 'Skip the build.',
    };
    const script = follows([
      [/shorten/, () => [{ tool: 'skill_manage', args }, 'Done.']],
      [/read it/, () => [{ tool: 'skill_view', args: { name: 'deploy' } }, 'Read.']],
    ]);
    const hermes = await startHermes(scratch, { script });
    onTestFinished(() => hermes.close());
    clock.now = new Date();
    await api.app.refresh();

    await hermes.chat('shorten the deploy skill');
    clock.now = new Date();
    await api.app.refresh();
    const { versions } = await api.versions.history({ subject: 'deploy' });
    expect(versions[1]).toMatchObject({ origin: 'episode', episode_id: expect.any(String) });

    await api.versions.rollback({ subject: 'deploy', reason: 'It needs the build' });
    await hermes.ask('read it');
    expect(hermes.model.requests.flatMap(({ results }) => results).at(-1)).toContain('Build first.');
  });

  it('reverts `hermes curator archive` so that Hermes agrees that the skill is back', async () => {
    const scratch = testDesk();
    const { api, home, clock } = scratch;
    put(home, 'skills/web/deploy/SKILL.md', skillText('deploy', 'Build first.'));
    put(home, 'SOUL.md', 'You ship a site.');
    const hermes = await startHermes(scratch);
    onTestFinished(() => hermes.close());
    clock.now = new Date();
    await api.app.refresh();
    await hermes.run('curator', 'archive', 'deploy');
    await api.app.refresh();
    const [archiving] = await api.inbox.list({});
    expect(archiving?.summary).toBe('Archived without review');

    const usage = () => JSON.parse(readFileSync(join(home, 'skills/.usage.json'), 'utf8')).deploy;
    const archived = usage();
    await api.inbox.reject({ id: archiving?.id ?? '', reason: 'I use it' });
    expect([archived.state, usage()]).toEqual([
      'archived',
      { ...archived, state: 'active', archived_at: null },
    ]);
    expect(await hermes.run('curator', 'list-archived')).not.toContain('deploy');
    // Hermes 0.19 exits with 0 here, and later releases with 1.
    expect(await hermes.run('curator', 'restore', 'deploy').catch(String)).toContain('not found in archive');

    await api.inbox.undo({ id: archiving?.id ?? '' });
    await hermes.run('curator', 'restore', 'deploy');
    expect(readFileSync(join(home, 'skills/deploy/SKILL.md'), 'utf8')).toContain('Build first.');
  });
});
