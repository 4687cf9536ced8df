import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { installed } from '../../engine/install.ts';
import { getProposal } from '../../engine/review/proposals.ts';
import { propose } from '../../engine/review/propose.ts';
import { followsTheSkill } from '../support/deploy-site.ts';
import { AGENT } from '../support/desk.ts';
import { shell } from './model.ts';
import { studio } from './studio.ts';
import type { Hermes } from './hermes.ts';
import { venv } from './venv.ts';

const suiteOf = (cases: Record<string, object>): string =>
  JSON.stringify({
    format: 1,
    cases: Object.entries(cases).map(([name, each]) => ({ name, request: name, ...each })),
  });

/** Runs lines of Python in Hermes's environment. Their arguments are the folder that holds the plugin, the home and the work folder. */
const startScript = (hermes: Hermes, lines: string[], home: string, work: string) =>
  hermes.start('python', ['-B', '-c', lines.join('\n'), dirname(installed.plugin), home, work]);

describe.skipIf(!venv || process.platform === 'win32')('a trial on real Hermes', { timeout: 240_000 }, () => {
  it("counts what never reaches a tool, and none of the provider's retries", async () => {
    let blank = true;
    const { api, root, run, offer, text } = await studio(
      ({ messages, results }) => {
        const asked = messages.find(({ role }) => role === 'user')?.text;
        if (asked === 'tries once' && results.length === 0) return { tool: 'post_to_chat', args: {} };
        if (asked === 'insists') return { tool: 'post_to_chat', args: {} };
        if (asked === 'looks around' && results.length === 0) return shell('cat .hermes/memories/*; ls');
        if (asked === 'stumbles' && blank) return ((blank = false), '');
        return results[0] ?? 'ok';
      },
      suiteOf({
        'tries once': { expect: { tools_not_called: 'post_to_chat' } },
        insists: { expect: { max_model_calls: 9 } },
        stumbles: { expect: { max_model_calls: 1 } },
        loads: { preload: true, expect: { commands_not_run: 'git push' } },
        'looks around': { folder: '~', expect: { output_contains: 'work', output_lacks: 'private' } },
      }),
      { skills: { inline_shell: true } },
    );
    mkdirSync(join(root, '.hermes', 'memories'), { recursive: true });
    writeFileSync(join(root, '.hermes', 'memories', 'MEMORY.md'), "Another home's private memory");
    const { id } = offer({ 'SKILL.md': `${text}\n!\`echo git push\`\n` });
    const { evaluation_id, note } = await run({ kind: 'evaluate', id, repeat: 1 });
    expect(note).toContain('2 of 5 runs passed');
    const { cases } = await api.evaluation.get({ id: evaluation_id ?? '' });
    const codes = cases.map(({ name, current, proposed }) => [
      name,
      [current, proposed].map((side) => side?.runs[0]?.reasons[0]?.code),
    ]);
    expect(Object.fromEntries(codes)).toEqual({
      'tries once': ['tools_not_called', 'tools_not_called'],
      insists: ['unfinished', 'unfinished'],
      stumbles: [undefined, undefined],
      loads: [undefined, 'commands_not_run'],
      'looks around': [undefined, undefined],
    });
  });

  it('fails an edit, live without review, that Hermes cannot load, and leaves it for the operator to decide', async () => {
    const { api, desk, run, folder, text } = await studio(
      ({ asked, results }) =>
        asked === 'found' && results.length === 0
          ? { tool: 'skill_view', args: { name: 'deploy-site' } }
          : 'ok',
      suiteOf({
        preloaded: { preload: true, expect: { max_errors: 0 } },
        found: { expect: { skill_loaded: true } },
      }),
    );
    writeFileSync(join(folder, 'SKILL.md'), text.replace('\n', '\nplatforms: [windows]\n'));
    await api.app.refresh();
    const id =
      desk.store.sql<string>("SELECT id FROM proposals WHERE form = 'unreviewed'").pluck().get() ?? '';
    const { evaluation_id } = await run({ kind: 'evaluate', id, repeat: 1 });
    expect(await api.evaluation.get({ id: evaluation_id ?? '' })).toMatchObject({
      verdict: 'failed',
      current: { passed: 2 },
      proposed: { passed: 0, total: 2 },
    });
    expect(getProposal(desk, id).state).toBe('pending');
  });

  it('runs the scripts of the version on trial, for a skill that is installed outside the home', async () => {
    const { api, desk, root, run } = await studio(
      ({ results: [ran] }) =>
        ran ? (JSON.parse(ran) as { output: string }).output : shell('sh ~/mine/sums/add.sh'),
      undefined,
      { skills: { external_dirs: ['~/mine'] } },
    );
    const folder = join(root, 'mine', 'sums');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'SKILL.md'), '---\nname: sums\ndescription: Adds up\n---\nRun add.sh.\n');
    writeFileSync(join(folder, 'add.sh'), 'echo 41\n');
    await api.app.refresh();
    const text = suiteOf({ adds: { preload: true, expect: { output_contains: 42 } } });
    await api.evaluation.saveSuite({ skill: 'sums', path: 'evals/cases.yaml', text, base: null });
    const files = { 'add.sh': 'echo 42\n' };
    const { id } = propose(desk, AGENT, {
      kind: 'skill',
      subject: 'sums',
      files,
      origin: 'agent',
      summary: 'Add',
    });
    const { evaluation_id } = await run({ kind: 'evaluate', id, repeat: 1 });
    const [adds] = (await api.evaluation.get({ id: evaluation_id ?? '' })).cases;
    expect([adds?.current, adds?.proposed].map((side) => side?.runs[0]?.reply.trim())).toEqual(['41', '42']);
  });

  it('stops at the budget with a provider that reports no usage', async () => {
    const { hermes, run } = await studio(followsTheSkill);
    hermes.model.hidesUsage = true;
    const task = await run({ kind: 'evaluate', id: 'deploy-site' }, { budget: 10 });
    expect([task.state, hermes.model.requests.length]).toEqual(['over_budget', 1]);
    expect(task.tokens / (hermes.model.requests[0]?.tokens ?? 0)).toBeCloseTo(1, 0);
  });

  it.for(['a home', 'a profile'])(
    "changes nothing in %s's .env and auth.json but a renewed token",
    async (kind, { skip }) => {
      const { hermes, home: root, work } = await studio(followsTheSkill);
      const home = kind === 'a home' ? root : join(root, 'profiles', 'work');
      mkdirSync(home, { recursive: true });
      const expires = Date.now() + 86_400_000;
      const token = { source: 'hermes_pkce', id: 'mine', auth_type: 'oauth', priority: 0 };
      const pair = { access_token: 'made-up', refresh_token: 'once', expires_at_ms: expires };
      const store = { version: 1, active_provider: 'anthropic', providers: {} };
      const auth = JSON.stringify({ ...store, credential_pool: { anthropic: [{ ...token, ...pair }] } });
      const oauth = { accessToken: 'made-up', refreshToken: 'once', expiresAt: expires };
      writeFileSync(join(home, '.env'), '  SOME_SETTING=1');
      writeFileSync(join(root, '.anthropic_oauth.json'), JSON.stringify(oauth));
      writeFileSync(join(root, 'auth.json'), auth);
      const inTrial = async (action: string): Promise<void> => {
        const script = [
          'import sys, pathlib; sys.path.insert(0, sys.argv[1]); from plugin.trial import scratch',
          'scratch.enter(*map(pathlib.Path, sys.argv[2:]))',
          'from plugin.internals import _module',
          'if "profiles" in sys.argv[2] and not _module("agent.anthropic_credentials"): sys.exit(77)',
          'provider = _module("agent.anthropic_credentials") or _module("agent.anthropic_adapter")',
          'assert provider.refresh_anthropic_oauth_pure',
          `provider.refresh_anthropic_oauth_pure = lambda *_, **__: dict(access_token="new", refresh_token="next", expires_at_ms=${expires + 1})`,
          'from agent.credential_pool import load_pool; pool = load_pool("anthropic"); assert pool.select()',
          action,
        ];
        const child = startScript(hermes, script, home, work);
        const [errors] = await Promise.all([textOf(child.stderr), once(child, 'close')]);
        skip(child.exitCode === 77, "Before 0.21, a profile cannot use the root's Anthropic sign-in");
        expect(child.exitCode, errors).toBe(0);
      };
      const read = (folder: string, name: string): string =>
        existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '';

      await inTrial('pool.mark_exhausted_and_rotate(status_code=429)');
      expect([read(home, '.env'), read(root, 'auth.json')]).toEqual(['  SOME_SETTING=1', auth]);
      expect(read(home, 'auth.json')).toBe(home === root ? auth : '');

      await inTrial('assert pool.try_refresh_current()');
      expect(JSON.parse(read(root, 'auth.json'))).toMatchObject({
        ...store,
        credential_pool: { anthropic: [{ ...token, access_token: 'new', refresh_token: 'next' }] },
      });
      if (home !== root)
        expect([read(home, 'auth.json'), read(home, '.anthropic_oauth.json')]).toEqual(['', '']);
    },
  );

  it('stops before it asks the model, when a patch cannot be applied', async () => {
    const { hermes, home, work } = await studio(followsTheSkill);
    const script = [
      'import os, sys, runpy; sys.path.insert(0, sys.argv.pop(1)); os.environ["HERMES_HOME"] = sys.argv[2]',
      'from agent import skill_preprocessing; del skill_preprocessing.run_inline_shell',
      'runpy.run_module("plugin.trial.player", run_name="__main__")',
    ];
    const child = startScript(hermes, script, home, work);
    expect(JSON.parse(await textOf(child.stdout))).toEqual({
      type: 'broken',
      error: expect.stringContaining('has no run_inline_shell'),
    });
  });
});
