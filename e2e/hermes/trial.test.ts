import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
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
import { venv } from './venv.ts';

const suiteOf = (cases: Record<string, object>): string =>
  JSON.stringify({
    format: 1,
    cases: Object.entries(cases).map(([name, each]) => ({ name, request: name, ...each })),
  });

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

  it('fails an edit, live without review, that Hermes cannot load, and leaves it for her to decide', async () => {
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
    const job = await run({ kind: 'evaluate', id: 'deploy-site' }, { budget: 10 });
    expect([job.state, hermes.model.requests.length]).toEqual(['over_budget', 1]);
    expect(job.tokens / (hermes.model.requests[0]?.tokens ?? 0)).toBeCloseTo(1, 0);
  });

  it('leaves her .env as it is, and her sign-in in auth.json', async () => {
    const { hermes, home, work } = await studio(followsTheSkill);
    const token = { source: 'hermes_pkce', id: 'mine', auth_type: 'oauth', access_token: 'made-up' };
    const files = {
      '.env': '  SOME_SETTING=1',
      '.anthropic_oauth.json': JSON.stringify({ accessToken: 'made-up' }),
      'auth.json': JSON.stringify({
        version: 1,
        active_provider: 'anthropic',
        providers: {},
        credential_pool: { anthropic: [token] },
      }),
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), content);
    const script = [
      'import sys, pathlib; sys.path.insert(0, sys.argv[1]); from plugin.trial import scratch',
      'scratch.enter(*map(pathlib.Path, sys.argv[2:]))',
      'from agent.credential_pool import load_pool; load_pool("anthropic")',
    ];
    const child = hermes.start('python', [
      '-B',
      '-c',
      script.join('\n'),
      dirname(installed.plugin),
      home,
      work,
    ]);
    const [errors] = await Promise.all([textOf(child.stderr), once(child, 'close')]);
    expect(child.exitCode, errors).toBe(0);
    expect(readFileSync(join(home, '.env'), 'utf8')).toBe(files['.env']);
    expect(readFileSync(join(home, 'auth.json'), 'utf8')).toContain('hermes_pkce');
  });
});
