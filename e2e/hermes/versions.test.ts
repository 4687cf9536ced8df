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

    await hermes.ask('shorten the deploy skill');
    clock.now = new Date();
    await api.app.refresh();
    const { versions } = await api.versions.history({ subject: 'deploy' });
    expect(versions[1]).toMatchObject({ origin: 'episode', episode_id: expect.any(String) });

    await api.versions.rollback({ subject: 'deploy', reason: 'It needs the build' });
    await hermes.ask('read it');
    expect(hermes.model.requests.flatMap(({ results }) => results).at(-1)).toContain('Build first.');
  });
});
