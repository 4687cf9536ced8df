import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { skillIndexer } from '../../engine/hermes/skill-index.ts';
import { installedSkills } from '../../engine/versions/installed.ts';
import { testDesk } from '../support/desk.ts';
import { put, skillText } from '../support/files.ts';
import { startHermes } from './hermes.ts';
import { venv } from './venv.ts';

/** Copies the bundled skills as an update does, then prints the index of the system prompt. */
const UPDATE_AND_LIST = `import os, sys
os.environ['HERMES_BUNDLED_SKILLS'] = sys.argv[1]
marker = os.path.join(os.environ['HERMES_HOME'], '.no-bundled-skills')
if os.path.exists(marker): os.remove(marker)
from tools.skills_sync import sync_skills
sync_skills(quiet=True)
from agent.prompt_builder import build_skills_system_prompt
print(build_skills_system_prompt().split('<available_skills>\\n')[1].split('</available_skills>')[0], end='')`;

test.skipIf(!venv)(
  "the desk's index of skills is Hermes's, and an archived bundled skill stays out of it",
  async () => {
    const scratch = testDesk();
    const { api, desk, home, root } = scratch;
    put(root, 'bundled/art/ascii/SKILL.md', skillText('ascii'));
    put(root, 'bundled/art/DESCRIPTION.md', '---\ndescription: Pictures.\n---\n');
    put(
      root,
      'bundled/art/paint/SKILL.md',
      `---\nname: paint\ndescription: "${'Très long. '.repeat(9)}"\n---\nGo.\n`,
    );
    put(home, 'skills/tides/SKILL.md', skillText('tide-table'));
    put(home, 'skills/moon/SKILL.md', skillText('moon'));
    put(
      home,
      'skills/elsewhere/SKILL.md',
      '---\nname: elsewhere\ndescription: No.\nplatforms: [plan9]\n---\nGo.\n',
    );
    put(home, 'skills/flat.md', skillText('flat'));
    const hermes = await startHermes(scratch);
    onTestFinished(() => hermes.close());
    const sameIndex = async (): Promise<string> => {
      const child = hermes.start('python', ['-c', UPDATE_AND_LIST, join(root, 'bundled')]);
      const [index] = await Promise.all([text(child.stdout), once(child, 'close')]);
      await api.app.refresh();
      expect(skillIndexer(home)(installedSkills(desk))).toBe(index);
      return index;
    };
    expect(await sameIndex()).toMatch(/ascii[^]*moon/);

    for (const [action, skill] of [
      ['archive', 'ascii'],
      ['disable', 'moon'],
    ] as const)
      await api.inbox.approve({ id: (await api.library.propose({ action, skills: [skill] })).proposal.id });
    put(root, 'bundled/art/ascii/SKILL.md', skillText('ascii', 'A newer text.'));
    expect(await sameIndex()).not.toMatch(/ascii|moon/);
  },
);
