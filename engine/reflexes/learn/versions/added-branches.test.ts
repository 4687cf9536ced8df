import { expect, it } from 'vitest';
import { requireReflex } from '../../program/file/parse.ts';
import { type Written, withBranches } from './added-branches.ts';

function written(body: string): Written {
  const yaml = `format: 2\nname: tide\nwhen: { requests: [Watch the tide.], scope: { cron_job: j, cwd: /srv } }\n${body}`;
  return { yaml, file: requireReflex(yaml, 'It') };
}

const LEARNED = written(`
steps:
  - { id: tide, tool: terminal, args: { command: ./tide 2>&1, timeout: 30 } }
  - { id: gauge, tool: terminal, args: { command: "./gate {{tide.side}}" } }
branches:
  - { run: [tide], when: { tide: { empty: true } }, answer: silent }
  - when:
      tide: { shapes: ["high at {{side}}"], values: { side: { type: word, of: [north] } } }
      gauge: { shapes: [closed] }
    answer: "Closed {{tide.side}}: {{gauge.output}}"
`).file;

it("adds a branch and its step after the operator's own, under their ids, and keeps their comments", () => {
  const approved = written(`steps:
  # The one on the pier
  - id: gauge
    tool: terminal
    args: { command: ./tide }
    confirm: false
    expect:
      empty: true # nothing to say
answer: All calm.
`);
  const merged = withBranches(approved, LEARNED, [1]);
  expect(merged?.file).toMatchObject({
    when: { scope: { cwd: '/srv' } },
    steps: [
      { id: 'gauge', args: { command: './tide' }, confirm: false },
      { id: 'gauge_2', args: { command: './gate {{gauge.side}}' } },
    ],
    branches: [
      { run: ['gauge'], when: { gauge: { empty: true } }, answer: 'All calm.' },
      {
        when: { gauge: {}, gauge_2: { shapes: ['closed'] } },
        answer: 'Closed {{gauge.side}}: {{gauge_2.output}}',
      },
    ],
  });
  expect(merged?.file.steps[0]?.expect).toBeUndefined();
  expect(merged?.yaml).toMatch(/# The one on the pier[^]*# nothing to say/);
});

it('keeps an approved branch to the steps that it had', () => {
  const approved = written(`steps: [{ id: tide, tool: terminal, args: { command: ./tide } }]
branches:
  - { when: { tide: { shapes: [storm] } }, answer: model } # mine
`);
  const merged = withBranches(approved, LEARNED, [0, 1]);
  expect(merged?.file.branches?.map(({ run, answer }) => [run, answer])).toEqual([
    [['tide'], 'model'],
    [['tide'], 'silent'],
    [undefined, 'Closed {{tide.side}}: {{gauge.output}}'],
  ]);
  expect(merged?.yaml).toContain('# mine');
});

it('puts new branches before a reflex that only ran its steps', () => {
  const approved = written(
    'steps: [{ id: tide, tool: terminal, args: { command: ./tide } }]\nanswer: model\n',
  );
  expect(withBranches(approved, LEARNED, [0])?.file.branches?.map(({ answer }) => answer)).toEqual([
    'silent',
    'model',
  ]);
});
