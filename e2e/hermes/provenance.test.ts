import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { testDesk } from '../support/desk.ts';
import { fingerprint, put, skillText } from '../support/files.ts';
import { startHermes } from './hermes.ts';
import { venv } from './venv.ts';

const NAMES = ['pruning', 'sowing', 'watering', 'weeding'];

const HUB_INSTALL = `
try:
    from tools.skills_hub_install import install_from_quarantine, quarantine_bundle
    from tools.skills_hub_models import SkillBundle
except ImportError:
    from tools.skills_hub import SkillBundle, install_from_quarantine, quarantine_bundle
from tools.skills_guard import scan_skill
bundle = SkillBundle(name="tides", files={"SKILL.md": ${JSON.stringify(skillText('tides'))}},
                     source="github", identifier="harbour/tides", trust_level="community")
path = quarantine_bundle(bundle)
install_from_quarantine(path, "tides", "", bundle, scan_skill(path))`;

const CURATOR_NEXT_YEAR = `
from datetime import datetime, timedelta, timezone
from agent.curator import apply_automatic_transitions
from tools.skill_usage import mark_agent_created
for name in ${JSON.stringify(NAMES)}: mark_agent_created(name)
apply_automatic_transitions(datetime.now(timezone.utc) + timedelta(days=365))`;

// The review is a thread that a one-shot command would not wait for.
const TURN_WITH_REVIEW = `
import os, threading
from run_agent import AIAgent
agent = AIAgent(base_url=os.environ["HTTP_PROXY"] + "/v1", api_key="none", model="mock", quiet_mode=True,
                enabled_toolsets=["skills"])
agent.run_conversation("list the skills")
for thread in threading.enumerate():
    if thread.name == "bg-review": thread.join()`;

async function watched(options: Parameters<typeof startHermes>[1] = {}) {
  const scratch = testDesk();
  for (const name of NAMES) put(scratch.home, `skills/garden/${name}/SKILL.md`, skillText(name));
  put(scratch.home, 'skills/garden/sowing/scripts/dates.sh', 'echo May', 0o755);
  put(scratch.home, 'SOUL.md', 'You keep a garden.');
  const hermes = await startHermes(scratch, options);
  onTestFinished(() => hermes.close());
  const refresh = (): Promise<unknown> => {
    scratch.clock.now = new Date();
    return scratch.api.app.refresh();
  };
  await refresh();
  const python = async (program: string): Promise<void> => {
    const child = hermes.start('python', ['-c', program]);
    const [errors] = await Promise.all([text(child.stderr), text(child.stdout), once(child, 'close')]);
    if (child.exitCode !== 0) throw new Error(errors);
    await refresh();
  };
  return { ...scratch, hermes, python, waiting: () => scratch.api.inbox.list({ decided: 0 }) };
}

describe.skipIf(!venv)('who changed a skill, with real Hermes', () => {
  it('names the hub for a skill that it installed', async () => {
    const { api, python } = await watched();
    await python(HUB_INSTALL);
    expect((await api.versions.history({ subject: 'tides' })).versions).toMatchObject([
      { origin: 'hub', reason: 'Installed from harbour/tides.' },
    ]);
  });

  it('names the background review for a skill that it created', async () => {
    const args = { action: 'create', name: 'compost', content: skillText('compost') };
    const { python, waiting } = await watched({
      config: { skills: { creation_nudge_interval: 1 } },
      script: ({ kind, results }) => {
        if (results.length > 0) return 'Done.';
        return kind === 'review' ? { tool: 'skill_manage', args } : { tool: 'skills_list', args: {} };
      },
    });
    await python(TURN_WITH_REVIEW);
    expect(await waiting()).toMatchObject([{ subject: 'compost', origin: 'background_review' }]);
  });

  it("shows the curator's archiving as one item, and after its revert Hermes lists the skills again", async () => {
    const { api, home, hermes, python, waiting } = await watched();
    const before = fingerprint(join(home, 'skills/garden'));
    await python(CURATOR_NEXT_YEAR);
    const items = await waiting();
    expect(items).toMatchObject([{ origin: 'curator', summary: '4 archived without review' }]);
    await api.inbox.reject({ id: items[0]?.id ?? '', reason: 'They are seasonal' });
    expect(fingerprint(join(home, 'skills/garden'))).toEqual(before);
    const listed = await hermes.run('skills', 'list');
    for (const name of NAMES) expect(listed).toContain(name);
  });
});
