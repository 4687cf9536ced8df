import { expect, test } from 'vitest';
import { episode, sh } from '../../../e2e/support/episode.ts';
import type { Episode } from '../../../shared/episode.ts';
import { DEFAULT_WEIGHTS, examine, judge } from '../judge.ts';
import { rule } from '../ruling.ts';

const at = '2026-01-01T09:00:00.000Z';
const looks = { steps: [sh('ls photos', 'a')] };
const again = { steps: [sh('./photos resize b', 'ok')] };

function outcomeAfter(message: string, next: Partial<Episode> = {}, first: Partial<Episode> = {}): string {
  const work = episode('resize the photos', [sh('./photos resize a', 'ok')], { at, ...first });
  return judge(work, [episode(message, [], { at, ...next })]).outcome;
}

test.each([
  'hmm the photos are blank',
  "the page won't load now",
  'the link gives me a 404',
  "those are last year's",
  "that's the staging folder, I meant production",
  "these figures don't add up, please fix it",
  "I can't open them",
  'overtime is missing',
  'they came out stretched',
  'no, wrong',
  'put it back',
  'el archivo está vacío',
  'это не тот файл',
  '文件是空的',
  '[Mai] chị chưa thấy ảnh đâu',
])('%j fails the work before it', (message) => expect(outcomeAfter(message, looks)).toBe('failure'));

test('a complaint with no blame in it, which the agent takes as no fault of its own, is only a doubt', () => {
  expect(outcomeAfter('overtime is missing', { reply: 'Payroll adds that at the end of the month.' })).toBe(
    'unknown',
  );
  expect(outcomeAfter('no, wrong', { reply: 'Payroll adds that at the end of the month.' })).toBe('failure');
});

test.each(['are you sure?', 'sei proprio sicuro?'])(
  '%j casts doubt, and is a failure once the work is redone',
  (message) => expect([outcomeAfter(message), outcomeAfter(message, again)]).toEqual(['unknown', 'failure']),
);

test.each([
  "resize Globex's, they haven't got any",
  'the login page is broken, add a ticket for that',
  'the scanner is broken too',
  'good, the errors are gone',
  "it doesn't crash any more",
  'translate "this is not what I ordered" into Italian',
  "tell Sam that it didn't work",
  'borra las carpetas vacías',
  "no, that's all, thanks",
  'no, nothing else',
  '不错',
])('%j says nothing against it, though like work follows', (message) =>
  expect(outcomeAfter(message, again)).toBe('success'),
);

test('any remark is an objection when the agent owns a mistake', () => {
  expect(outcomeAfter('my aunt laughed')).toBe('success');
  expect(outcomeAfter('my aunt laughed', { reply: 'My mistake, I cropped them.' })).toBe('failure');
});

test('an hour later, a defect casts doubt, and is a failure once the work is redone', () => {
  const later = { at: '2026-01-01T10:00:00.000Z' };
  expect(outcomeAfter("that didn't work", later)).toBe('unknown');
  expect(outcomeAfter("that didn't work", { ...later, ...again })).toBe('failure');
});

test('a defect is no objection the next day, in answer to a question, or in a run of reports', () => {
  expect(outcomeAfter("the page won't load", { at: '2026-01-02T09:00:00.000Z' })).toBe('success');
  expect(outcomeAfter("the page won't load", {}, { reply: 'What do you see?' })).toBe('success');
  expect(outcomeAfter("the lift doesn't work", again, { request: 'the printer is jammed' })).toBe('success');
});

test.each<[string, Partial<Episode>]>([
  ['are you sure?', {}],
  ['resize the photos', {}],
  ['that is wrong', {}],
  ['and the videos', { undone: true }],
])('work that was disputed by %j %j is a success only if the operator says so', (message, first) => {
  const work = episode('resize the photos', [sh('./photos resize a', 'ok'), sh('npm test', 'ok')], {
    at,
    ...first,
  });
  const seen = examine(work, [episode(message, [], { at })]);
  const lenient = Object.fromEntries(
    Object.entries(DEFAULT_WEIGHTS).map(([code, each]) => [code, Math.max(0, each)]),
  );
  const success = { outcome: 'success', reason: '' } as const;
  for (const weights of [DEFAULT_WEIGHTS, lenient]) {
    expect(rule(seen, weights, [{ ...success, judged_by: 'model' }]).outcome).not.toBe('success');
    expect(rule(seen, weights, [{ ...success, judged_by: 'operator' }]).outcome).toBe('success');
  }
});
