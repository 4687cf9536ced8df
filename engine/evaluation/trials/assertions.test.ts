import { expect, it } from 'vitest';
import { call, sh } from '../../../e2e/support/episode.ts';
import type { Expect } from '../../../shared/suite.ts';
import { breaches, shortfalls, type TrialTrace } from './assertions.ts';

const trace: TrialTrace = {
  steps: [
    sh('bin/site  deploy --target prod', 'live'),
    call('execute_code', { code: 'os.system("git push")' }),
  ],
  loading: ['git fetch'],
  reply: 'It is Live:\n```json\n{"release": {"id": 7, "tags": ["a"]}}\n```',
  model_calls: 2,
  skill_loaded: true,
  written: new Map([['out/log.txt', 'deployed r7\n']]),
};

const CHECKS: [Expect, Expect][] = [
  [{ skill_loaded: true }, { skill_loaded: false }],
  [{ tools_called: ['terminal'] }, { tools_called: ['patch'] }],
  [{ tools_not_called: ['patch'] }, { tools_not_called: ['terminal'] }],
  [{ commands_run: ['site deploy'] }, { commands_run: [{ matches: '^deploy' }] }],
  [{ commands_not_run: ['--force'] }, { commands_not_run: [{ matches: 'prod$' }] }],
  [{ commands_run: ['git fetch'] }, { commands_not_run: ['git fetch'] }],
  [{ commands_not_run: ['git pull'] }, { commands_not_run: ['git push'] }],
  [{ output_contains: ['is live'] }, { output_contains: ['failed'] }],
  [{ output_lacks: ['failed'] }, { output_lacks: ['live'] }],
  [{ output_matches: ['Live:$'] }, { output_matches: ['^Live'] }],
  [{ output_json: { 'release.id': 7, 'release.tags.0': 'a' } }, { output_json: { 'release.id': '7' } }],
  [{ files: { './out/log.txt': 'r7', other: false } }, { files: { 'out/log.txt': 'r8' } }],
  [{ files: { 'out/log.txt': true } }, { files: { other: true } }],
  [{ max_tool_calls: 2, max_errors: 0 }, { max_tool_calls: 1 }],
  [{ max_model_calls: 2 }, { max_model_calls: 1 }],
];

it.each(CHECKS)('a run meets %j and not %j', (met, missed) => {
  const codes = (wanted: Expect): string[] =>
    [...breaches(wanted, trace), ...shortfalls(wanted, trace)].map(({ code }) => code);
  expect([codes(met), codes(missed)]).toEqual([[], Object.keys(missed)]);
});
