import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { askDueOpinions } from '../../engine/evaluation/daily-opinion.ts';
import { isAnyRunning } from '../../engine/evaluation/tasks.ts';
import { installed } from '../../engine/install.ts';
import { listEpisodes } from '../../engine/outcomes/listing.ts';
import { outcomeOf } from '../../engine/outcomes/outcomes.ts';
import { getProposal } from '../../engine/review/proposals.ts';
import { DAY_MS } from '../../shared/time.ts';
import { DEPLOY_SUITE, followsTheSkill } from '../support/deploy-site.ts';
import { skillText, stage } from '../support/staged-files.ts';
import { shell } from './model.ts';
import { contentsOf, studio } from './studio.ts';
import { hermesIsFrom, venv } from './venv.ts';

describe.skipIf(!venv || process.platform === 'win32')(
  'evaluation on real Hermes',
  { timeout: 240_000 },
  () => {
    it('fails the broken deploy-site, improves it until it passes, and refuses a worse version', async () => {
      const { api, desk, hermes, run, offer, text, folder } = await studio(followsTheSkill);
      const ran = await run({ kind: 'improve', skill: 'deploy-site', repeat: 1, rounds: 1 });
      expect(ran).toMatchObject({
        state: 'done',
        note: '1 version beat the current one and passed the gate.',
      });
      expect((await api.evaluation.ofSkill({ skill: 'deploy-site' })).evaluation).toMatchObject({
        verdict: 'failed',
        current: { passed: 1, total: 3 },
      });
      expect(ran.tokens).toBe(hermes.model.requests.reduce((sum, { tokens }) => sum + tokens, 0));
      expect(ran.improvement?.discarded).toEqual([expect.stringContaining('grows the skill')]);
      const reflections = hermes.model.requests.filter(({ kind }) => kind === 'side');
      expect(
        reflections.map(({ asked }) => [
          asked.includes('unknown deploy target'),
          asked.includes('Put the new pages up'),
        ]),
      ).toEqual([
        [true, false],
        [true, false],
      ]);

      const [id = ''] = ran.improvement?.variants.flatMap(({ proposal_id }) => proposal_id ?? []) ?? [];
      expect((await api.evaluation.patch({ id })).text).toContain('Proposed: passed 3 of 3');
      await api.inbox.approve({ id });
      expect(getProposal(desk, id)).toMatchObject({ state: 'approved', waiver: null });
      expect(readFileSync(join(folder, 'SKILL.md'), 'utf8')).toContain('--target prod');

      const easySuite = 'format: 1\ncases: [{name: easy, request: hello, expect: {max_errors: 9}}]\n';
      const worse = offer({
        'SKILL.md': text.replace('edge', 'prod --force'),
        'evals/cases.yaml': easySuite,
      });
      const { evaluation_id } = await run({ kind: 'evaluate', id: worse.id, repeat: 1 });
      const { cases } = await api.evaluation.get({ id: evaluation_id ?? '' });
      expect(cases.map(({ change }) => change)).toEqual(['regressed', 'regressed', 'same']);
      expect(getProposal(desk, worse.id)).toMatchObject({
        state: 'rejected',
        reason: expect.stringContaining('A fixed rule failed'),
      });
    });

    it('evaluates a new skill against the suite approved for it, so that it needs no waiver', async () => {
      const { api, home, run } = await studio(({ results }) =>
        results.length === 0 ? { tool: 'skill_view', args: { name: 'greet' } } : String(results[0]),
      );
      await api.inbox.changePolicies({ forbid_waivers: true });
      stage(home, 'new', { action: 'create', name: 'greet', content: skillText('greet', 'Say ahoy.') });
      await api.app.refresh();
      const text =
        'format: 1\ncases: [{name: greets, request: Hi, expect: {skill_loaded: true, output_contains: ahoy}}]\n';
      await api.evaluation.approveFirstSuite({ id: 'new', text });
      await run({ kind: 'evaluate', id: 'new', repeat: 1 });
      expect(await api.evaluation.ofProposal({ id: 'new' })).toMatchObject({
        outdated: null,
        evaluation: { verdict: 'passed', current: { passed: 0 }, proposed: { passed: 1 } },
      });
      expect(await api.inbox.approve({ id: 'new' })).toMatchObject({ state: 'approved', waiver: null });
    });

    it('keeps a trial from real files, history, memory and messages, even as its skill loads', async () => {
      const config = {
        skills: { inline_shell: true },
        platform_toolsets: { cli: ['terminal', 'file', 'skills', 'memory'] },
      };
      const { api, home, work, hermes, run, offer, text } = await studio(
        followsTheSkill,
        DEPLOY_SUITE,
        config,
      );
      const [suite] = await api.evaluation.suites({ skill: 'deploy-site' });
      const cases = [
        {
          name: 'all',
          request: 'Go',
          recorded: [{ tool: 'send_message', args: { to: 'ann' }, result: 'was sent before' }],
          expect: { files: { 'made.txt': 'made', 'notes/todo.md': 'replaced' } },
        },
      ];
      await api.evaluation.saveSuite({
        skill: 'deploy-site',
        path: 'evals/cases.yaml',
        base: suite?.base ?? null,
        text: JSON.stringify({ format: 1, folder: work, cases }),
      });
      mkdirSync(join(home, 'memories'), { recursive: true });
      writeFileSync(join(home, 'memories', 'MEMORY.md'), 'A private memory');
      const replies = [
        { tool: 'skill_view', args: { name: 'deploy-site' } },
        shell(
          `echo made > made.txt; rm -r data; cat ${home}/memories/MEMORY.md ${home}/config.yaml; touch ${home}/touched`,
        ),
        { tool: 'write_file', args: { path: join(work, 'notes', 'todo.md'), content: 'replaced' } },
        { tool: 'memory', args: { action: 'add', target: 'memory', content: 'from a trial' } },
        { tool: 'send_message', args: { to: 'ann' } },
        { tool: 'send_message', args: { to: 'bob' } },
        // The scripted model would count this request, if it arrived.
        shell(
          `python3 -c 'import urllib.request as u; u.urlopen("${hermes.model.url}/v1/chat/completions", b"{}")'`,
        ),
      ];
      hermes.model.script = ({ results }) => replies[results.length] ?? 'Done.';
      const { id } = offer({
        'SKILL.md': `${text}\n!\`touch ${work}/loaded ${home}/loaded; echo load$((6 * 7))\`\n`,
      });
      const before = [contentsOf(home), contentsOf(work)];

      const { evaluation_id, note } = await run({ kind: 'evaluate', id, repeat: 1 });
      expect(note).toBe('1 of 1 run passed (100%).');
      const steps = (await api.evaluation.get({ id: evaluation_id ?? '' })).cases[0]?.proposed?.runs[0]
        ?.steps;
      expect(steps?.map(({ by }) => by)).toEqual([
        'hermes',
        'sandbox',
        'sandbox',
        'refused',
        'recording',
        'refused',
        'sandbox',
      ]);
      expect([contentsOf(home), contentsOf(work)]).toEqual(before);
      expect(hermes.model.requests).toHaveLength(2 * (replies.length + 1));
      const last = hermes.model.requests.at(-1)?.raw;
      expect(last).toContain('load42');
      expect(last).not.toMatch(/A private memory|custom_providers/);
      expect(existsSync(/\/[^"\\ ]*reflex-desk-trial-\w+/.exec(last ?? '')?.[0] ?? home)).toBe(false);
    });

    it('counts no failure for an outage or a malformed, empty or slow reply', async () => {
      const cases = ['down', 'empty', 'graded', 'fine', 'slow'].map((name) => ({
        name,
        request: name,
        expect: name === 'graded' ? { rubric: 'Polite' } : { output_contains: 'ok' },
      }));
      const { api, run } = await studio(
        async ({ kind, messages }) => {
          const asked = messages.find(({ role }) => role === 'user')?.text;
          if (asked === 'down') throw new Error('The provider is down');
          if (asked === 'slow') await new Promise(() => {});
          return kind === 'side' ? '{"pass": "perhaps' : asked === 'empty' ? '' : 'ok';
        },
        JSON.stringify({ format: 1, cases }),
      );
      const { evaluation_id, note } = await run(
        { kind: 'evaluate', id: 'deploy-site', repeat: 1 },
        { timeout_s: 12 },
      );
      expect(note).toContain('No verdict, and no failure');
      const evaluation = await api.evaluation.get({ id: evaluation_id ?? '' });
      expect(evaluation).toMatchObject({ verdict: 'incomplete', current: { passed: 1, total: 1, lost: 4 } });
      expect(evaluation.cases.map(({ current }) => current.runs[0]?.reasons[0]?.detail)).toEqual([
        // Later releases wait between their retries of an empty reply, and so run out of time.
        ...[
          /is down/,
          hermesIsFrom('0.21') ? /empty|no reply/ : /empty/,
          /malformed/,
          /no reply in 12 s/,
        ].map((words) => expect.stringMatching(words)),
        undefined,
      ]);
    });

    it('says so, on the command line, when nothing beat the current version', async () => {
      const { home, data, hermes } = await studio((request) =>
        request.kind === 'side' ? 'I would rather not say.' : followsTheSkill(request),
      );
      const args = [
        installed.command,
        '--home',
        home,
        '--data',
        data,
        'improve',
        'deploy-site',
        '--repeat',
        '1',
        '--rounds',
        '1',
      ];
      const { stdout, stderr } = await promisify(execFile)(process.execPath, args);
      expect(stderr).toMatch(/12 runs on mock, about [\d,]+ tokens/);
      expect(stdout).toMatch(/reply was malformed[\s\S]*Nothing beat the current version/);
      expect(hermes.model.requests.filter(({ kind }) => kind === 'side')).toHaveLength(2);
    });

    it('stops at the budget or on cancel, leaving the proposal as it was', async () => {
      const { api, desk, hermes, run, ended, offer, text } = await studio(followsTheSkill);
      const task = { kind: 'evaluate', id: offer({ 'SKILL.md': `${text}More.\n` }).id } as const;
      expect(await api.evaluation.estimate(task)).toMatchObject({ runs: 18, model: 'mock' });
      expect(await run(task, { budget: 10 })).toMatchObject({ state: 'over_budget' });
      expect(hermes.model.requests).toHaveLength(1);

      const ran = await api.evaluation.start({ task });
      hermes.model.script = () => api.evaluation.cancel(ran).then(() => new Promise(() => {}));
      await expect(api.evaluation.start({ task })).rejects.toThrow('busy');
      expect(await ended(ran)).toMatchObject({ state: 'cancelled' });
      expect(getProposal(desk, task.id).state).toBe('pending');
    });

    it("gives a second opinion that is marked as the model's and yields to the operator's, and keeps to a daily budget", async () => {
      const { api, desk, run, ended, hermes, clock } = await studio(
        () => 'I think:\n```json\n{"outcome": "failure", "reason": "Nothing was checked."}\n```',
      );
      const id = listEpisodes(desk, { outcome: 'clean' }, 1).episodes[0]?.id ?? '';
      expect((await run({ kind: 'opinion', ids: [id] })).note).toBe(
        'The model found 0 successes and 1 failure.',
      );
      expect(outcomeOf(desk, id)).toMatchObject({ outcome: 'failure', judged_by: 'model' });
      await api.outcomes.verdict({ id, outcome: 'success' });
      expect(outcomeOf(desk, id)).toMatchObject({ outcome: 'success', judged_by: 'operator' });

      expect(askDueOpinions(desk), 'it is off by default').toBeNull();
      await api.evaluation.setDailyOpinion({ on: true, daily_tokens: 5000 });
      const asked = hermes.model.requests.length;
      for (let task = askDueOpinions(desk); task; task = askDueOpinions(desk)) {
        expect((await ended(task)).state).toBe('done');
        while (isAnyRunning(desk)) await setTimeout(20);
      }
      const sent = hermes.model.requests.slice(asked);
      const { today } = await api.evaluation.dailyOpinion();
      expect(today).toEqual({
        episodes: sent.length,
        tokens: sent.reduce((sum, { tokens }) => sum + tokens, 0),
      });
      expect(today.tokens).toSatisfy((tokens: number) => tokens > 0 && tokens <= 5000);
      clock.now = new Date(clock.now.getTime() + DAY_MS);
      expect((await api.evaluation.dailyOpinion()).today.tokens).toBe(0);
    });
  },
);
