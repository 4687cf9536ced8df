import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { AGENT, testDesk } from '../../e2e/support/desk.ts';
import { propose } from '../review/propose.ts';
import { findSubject } from '../versions/subjects.ts';

async function studio() {
  const test = testDesk('v0.19.0');
  await test.api.app.refresh();
  const folder = join(test.home, findSubject(test.desk, 'deploy-site').path);
  return { ...test, folder, text: readFileSync(join(folder, 'SKILL.md'), 'utf8') };
}

it('imports an evolved skill once, with its scores as claims that open no gate', {
  timeout: 60_000,
}, async () => {
  const { api, text } = await studio();
  const files = {
    baseline: `${text}Old.\n`,
    evolved: text.replace('edge', 'prod'),
    metrics: '{"evolved_score": 0.91234, "improvement": NaN}',
  };
  const { id } = await api.evaluation.importEvolved(files);
  expect((await api.evaluation.importEvolved(files)).id).toBe(id);
  expect(await api.inbox.review({ id })).toMatchObject({
    proposal: { subject: 'deploy-site', state: 'pending' },
    gate: { status: 'waiver' },
    evidence: {
      notes: [{ detail: expect.stringMatching(/claims.*evolved score 0\.912/) }, { code: 'other_baseline' }],
    },
  });
  await expect(api.evaluation.importEvolved({ ...files, metrics: '{' })).rejects.toThrow(
    'metrics.json is not JSON',
  );
  await expect(api.evaluation.importEvolved({ ...files, evolved: '' })).rejects.toThrow(
    'evolved_skill.md is not a skill',
  );
});

it('exports a patch that git am applies to the same bytes', { timeout: 60_000 }, async () => {
  const { api, desk, home, folder, text } = await studio();
  const files = {
    'SKILL.md': text.replace('edge', 'prod').trimEnd(),
    'references/é and b.md': 'One\r\ntwo\r\n',
    'assets/empty': '',
  };
  const { id } = propose(desk, AGENT, {
    kind: 'skill',
    subject: 'deploy-site',
    files,
    origin: 'agent',
    summary: 'Fix it\n---\nnow',
  });
  const git = (args: string[], input = ''): string =>
    execFileSync(
      'git',
      ['-c', 'user.name=op', '-c', 'user.email=op@localhost', '-c', 'core.autocrlf=false', ...args],
      { cwd: home, input, encoding: 'utf8', stdio: 'pipe' },
    );
  for (const args of [['init'], ['add', 'skills'], ['commit', '-m', 'Start']]) git(args);
  git(['am', '--keep-cr'], (await api.evaluation.patch({ id })).text);
  for (const [path, wanted] of Object.entries(files))
    expect(readFileSync(join(folder, path), 'utf8')).toBe(wanted);
  expect(git(['log', '-1'])).toContain('These bytes were not evaluated.');
});
