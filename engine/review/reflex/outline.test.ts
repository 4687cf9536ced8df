import { describe, expect, test } from 'vitest';
import { addTankWatch } from '../../../e2e/support/branching.ts';
import { testDesk } from '../../../e2e/support/desk.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import type { FileEdit, Sample } from '../../../shared/contract/reflexes.ts';
import type { ValueCheck } from '../../../shared/reflex/checks.ts';
import { completionsAt } from '../../../shared/reflex/completion.ts';
import { valueText } from '../../../shared/reflex/wording.ts';
import type { Client } from '../../api/client.ts';
import { editReflex } from '../../reflexes/program/file/edit.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';
import { promptLimits } from './prompt-limits.ts';

const at = { branch: 1, of: 'tanks' };

function tankFile(): string {
  const { home, work } = testDesk();
  return addTankWatch(home, work);
}

async function tankWatch(): Promise<{ api: Client; yaml: string }> {
  const { home, work, api } = testDesk();
  const yaml = addTankWatch(home, work);
  await api.app.refresh();
  return { api, yaml };
}

/** The newest routine run, with part of its output typed over. */
async function typedOver(api: Client, yaml: string, from: string | RegExp, to: string): Promise<Sample> {
  const episode_id = (await api.reflexes.pastRuns({ yaml })).branches[1]?.examples[0];
  const [real] = (await api.reflexes.sample({ yaml, episode_id })).outputs;
  return api.reflexes.sample({ yaml, episode_id, outputs: { tanks: real?.output?.replace(from, to) ?? '' } });
}

describe('past runs', () => {
  test('are counted by branch and by what the model did, and like exits are listed together', async () => {
    const { api, yaml } = await tankWatch();
    expect(await api.reflexes.pastRuns({ yaml })).toMatchObject({
      runs: 20,
      branches: [
        { runs: 10, silent: 6 },
        { runs: 7, silent: 0 },
      ],
      to_model: 3,
      exits: [
        { runs: 2, line: 'north: 95% (filling)' },
        { runs: 1, line: 'LEAK in the east pipe' },
      ],
    });
  });

  test('show the news that a widened silent branch would swallow', async () => {
    const { api, yaml } = await tankWatch();
    const silent = yaml.replace(/North is at.*/, 'silent').replace('min: 40, max: 75', 'min: 90');
    const { differed } = (await api.reflexes.pastRuns({ yaml: silent })).branches[1] ?? {};
    expect(differed?.runs).toBe(2);
    expect(await api.reflexes.sample({ yaml: silent, episode_id: differed?.examples[0] })).toMatchObject({
      answer: '[SILENT]',
      run: { reply: 'The tanks need a look.' },
    });
  });

  test('in which the model left a step out count for no branch', async () => {
    const { api, yaml } = await tankWatch();
    const other = yaml.replace('command: bin/tanks', 'command: bin/pumps');
    expect(await api.reflexes.pastRuns({ yaml: other })).toMatchObject({ runs: 0, unknown: 20 });
  });
});

describe('a sample', () => {
  test("keeps its run's time and the run before it", async () => {
    const { api, yaml: free } = await tankWatch();
    const yaml = editReflex(free, {
      at,
      value: 'cycle',
      check: { type: 'number', step: { min: 2, max: 2 } },
    });
    expect(await typedOver(api, yaml, '69%', '41%')).toMatchObject({
      branch: 1,
      answer: 'North is at 41%.',
      run: { reply: 'The north tank stands at 69%.' },
    });
    expect((await typedOver(api, yaml, 'cycle 119', 'cycle 117')).reason?.detail).toContain('moved by 0');
    expect((await typedOver(api, yaml, '2026-', '2025-')).line).toContain('read at 2025-');
    expect(await typedOver(api, yaml, /.*/s, '')).toMatchObject({ branch: 0, answer: '[SILENT]' });
  });

  test.each([
    ['69%', '80%', 'Accept 80 as north'],
    ['filling', 'draining', 'Accept the word "draining"'],
    [/$/, '\nvalve {{a}} open', 'Accept this very line'],
    [/$/, '\nnorth: 69% (steady)', 'Accept one more such line'],
  ])('with %s changed to %j offers the edit that lets it through', async (from, to, label) => {
    const { api, yaml } = await tankWatch();
    const { branch, remedies } = await typedOver(api, yaml, from, to);
    expect([branch, ...remedies.map((each) => each.label)]).toEqual([
      null,
      `${label} in branch 2 (replies from a template)`,
    ]);
    const edited = await api.reflexes.edited({ yaml, edit: remedies[0]?.edit as FileEdit });
    expect((await typedOver(api, edited, from, to)).branch).toBe(1);
  });

  test('needs no history, and may be an input', async () => {
    const yaml = `format: 2\nname: ink\nwhen: { requests: [Ink?], scope: { cron_job: a1 } }\nsteps: []
branches: [{ when: { script: { shapes: [ok] } }, answer: silent }]`;
    const { api } = testDesk();
    expect(await api.reflexes.sample({ yaml, outputs: { script: 'ok' } })).toMatchObject({
      run: null,
      branch: 0,
    });
    expect(await api.reflexes.sample({ yaml, outputs: { script: 'low' } })).toMatchObject({ line: 'low' });
  });
});

describe('an edit', () => {
  test.each<[FileEdit, [string | RegExp, string][]]>([
    [{ at, value: 'north', check: { type: 'number', max: 89 } }, [['min: 40, max: 75', 'max: 89']]],
    [
      { at, value: 'state', check: { type: 'word', of: ['steady', 'no'] } },
      [['filling, steady', 'steady, no']],
    ],
    [{ at, lines: { min: 2, max: 4 } }, [['lines: 2', 'lines: { min: 2, max: 4 }']]],
    [{ swap_answer: 0 }, [[/silent(\s+or: )(.*)/, '$2$1silent']]],
    [
      { at, shape: 0, times: { min: 0, max: 1 } },
      [
        ['lines: 2', 'lines: { min: 1, max: 2 }'],
        [/("north.*\)")/, '{ line: $1, min: 0, max: 1 }'],
      ],
    ],
    [
      { at, remove_shape: 1 },
      [
        ['lines: 2', 'lines: { min: 1, max: 2 }'],
        [/ +(# From|- "cycle|cycle:|read:).*\n/g, ''],
      ],
    ],
  ])('%j changes nothing else in the text', (edit, changes) => {
    const yaml = tankFile();
    expect(editReflex(yaml, edit)).toBe(changes.reduce((text, [from, to]) => text.replace(from, to), yaml));
  });

  test.each<[FileEdit, string]>([
    [{ at, value: 'north', check: { type: 'number', min: 9, max: 1 } }, 'Nothing would fit'],
    [{ at, remove_shape: 0 }, '{{tanks.north}}'],
    [{ swap_answer: 1 }, 'no other answer'],
    [{ at: { branch: 7, of: 'tanks' }, lines: {} }, 'no such checks'],
  ])('%j is refused with its reason', (edit, reason) => {
    expect(() => editReflex(tankFile(), edit)).toThrow(reason);
  });

  test('of checks that an anchor shares leaves the other place as it was', () => {
    const yaml = reflexYaml(['a', 'b'], {}, { answer: 'Done.' })
      .replace('command: a', '$&\n    expect: &one { lines: 1 }')
      .replace('command: b', '$&\n    expect: *one');
    const edited = editReflex(yaml, { at: { branch: null, of: 's1' }, lines: { min: 3, max: 3 } });
    expect(requireReflex(edited, '').steps.map((step) => step.expect?.lines)).toEqual([3, 1]);
  });

  test('that leaves a step to the model ends only the branches that run it', () => {
    const branches = [
      { run: ['s1'], when: { s1: { empty: true } }, answer: 'silent' },
      { when: { s1: { lines: 1 }, s2: { lines: 1 } }, answer: '{{s2.output}}' },
    ];
    const yaml = reflexYaml(['ls', 'touch x'], {}, { format: 2, branches });
    expect(requireReflex(editReflex(yaml, { hand_over_at: 's2' }), '')).toMatchObject({
      steps: [{ id: 's1' }],
      branches: [branches[0], { when: { s1: { lines: 1 } }, answer: 'model' }],
    });
  });
});

test.each([
  ['Warn me above 90%.', [['max', 89]]],
  ['Melde dich unter 12,5 %', [['min', 12.6]]],
  ['超过70%时提醒我', [['max', 69]]],
  ['Warn me above 76%.', []],
  ['Warn me above 5000.', []],
  ['At 07:45 on 2026-12-30, run bin/v80 in /srv/80.\n80. Report.', []],
])('the prompt %j suggests the limits %j for a range of 40 to 75', (prompt, limits) => {
  const file = requireReflex(tankFile(), '');
  const found = promptLimits({ ...file, when: { ...file.when, requests: [prompt] } });
  expect(found.map(({ end, limit }) => [end, limit])).toEqual(limits);
});

test.each<[ValueCheck, string]>([
  [{ type: 'number', min: 2, max: 13.9 }, '2 to 13.9'],
  [{ type: 'number', step: { min: 1, max: 5 } }, 'a number, +1 to +5 since the last run'],
  [{ type: 'id', like: ['S-#'], changes: true }, 'an id like S-#, new each run'],
  [{ type: 'time', format: '%s', age: { min: 0, max: 90_000 } }, 'a time at most 25 h old'],
  [{ type: 'time', format: '%s', age: { min: -7200, max: -600 } }, 'a time 10 min to 2 h ahead'],
])('%j reads "%s"', (check, text) => {
  expect(valueText(check)).toBe(text);
});

test.each([
  [
    'North is at {{',
    ['tanks.output', 'tanks.north', 'tanks.state', 'tanks.cycle', 'tanks.read', 'skill_dir'],
  ],
  ['    answer: ', ['silent', 'model']],
  ['- when: { ', ['tanks', 'script']],
  ['state: { type: ', ['number', 'word', 'id', 'time']],
  ['north: { type: number, ', ['min', 'max', 'type', 'decimal_comma', 'step', 'equals', 'at_most']],
  ['age: { ', ['min', 'max']],
  ['"north: {{', []],
])('in a branch, %j is completed with %j', (typed, labels) => {
  const [before = '', ...after] = tankFile().split(typed);
  expect(completionsAt(before + typed, after.join(typed)).map(({ label }) => label)).toEqual(labels);
});
