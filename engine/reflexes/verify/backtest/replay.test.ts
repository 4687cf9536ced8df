import { describe, expect, it } from 'vitest';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf } from '../../../../e2e/support/mining.ts';
import type { Episode, Step } from '../../../../shared/episode.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { casesOf, backtestResultOf, tryOn } from './replay.ts';

const water = (litres: number, request = `water ${litres} litres`, ...commands: string[]) =>
  episode(
    request,
    (commands.length > 0 ? commands : [`./pump ${litres}`]).map((command) => sh(command)),
    { reply: `Water: ${litres} litres.` },
  );
const fileFrom = (episodes: Episode[]) => draftsOf(episodes)[0]?.file as ReflexFile;

function backtest(file: ReflexFile, episodes: Episode[], failed: Episode[] = []) {
  const tried = tryOn(
    file,
    episodes.map((each) => ({ episode: each, outcome: failed.includes(each) ? 'failure' : 'success' })),
  );
  const result = backtestResultOf(casesOf(file, tried));
  return { ...result, verdicts: result.cases.map(({ verdict }) => verdict) };
}

it('counts an episode only if earlier ones had shown its steps, its phrasing and room for its value', () => {
  const history = [
    water(2),
    water(3),
    water(4),
    water(5),
    water(6, 'pour 6 l'),
    water(7, 'pour 7 l'),
    water(900),
  ];
  expect(backtest(fileFrom(history), history)).toMatchObject({
    verdicts: ['learned', 'learned', 'learned', 'agreed', 'learned', 'agreed', 'learned'],
    fired: 2,
    gate: 'passed',
    calls_saved: 4,
  });
});

it('leaves a reflex that never fired untested', () => {
  const history = [water(2), water(3), water(4)];
  expect(backtest(fileFrom(history), history)).toMatchObject({ fired: 0, gate: 'untested' });
});

it('forgives exploration, but not another argument or a further act, and fails the gate under 80%', () => {
  const history = [
    water(2),
    water(3),
    water(4),
    water(5, undefined, 'ls', './pump 5'),
    water(6, undefined, './pump 60'),
    water(7, undefined, './pump 7', './valve shut'),
    water(8, 'do not water 8 litres', 'ls'),
  ];
  const result = backtest(fileFrom(history.slice(0, 4)), history);
  expect(result.verdicts.slice(3)).toEqual(['agreed', 'wrong', 'wrong', 'declined']);
  expect(result).toMatchObject({ gate: 'failed', reason: { detail: expect.stringContaining('1 of the 3') } });
});

it('does not count a run in which the same steps failed', () => {
  const history = [
    water(2),
    water(3),
    water(4),
    episode('water 5 litres', [sh('./pump 5', 'no pressure', 1)]),
  ];
  expect(backtest(fileFrom(history), history, history.slice(3)).verdicts.at(-1)).toBe('failed');
});

describe('a step that failed for the model too, which it then fixed', () => {
  const stuck = sh('./pump 5', 'Error: no pressure', 1);
  const fixed = (...steps: Step[]) => episode('water 5 litres', steps);
  const verdictsOf = (...later: (() => Episode)[]) => {
    const taught = [water(2), water(3), water(4)];
    return backtest(fileFrom(taught), [...taught, ...later.map((each) => each())]).verdicts.slice(3);
  };
  const otherWay = () => fixed(stuck, sh('./bucket 5'));

  it('is not wrong, since the reflex would have handed over there', () => {
    const again = () => fixed(stuck, sh('./valve open'), sh('./pump 5'));
    expect(verdictsOf(otherWay, again)).toEqual(['failed', 'failed']);
  });

  it('is wrong if the model had already done something that the reflex does not', () => {
    expect(verdictsOf(() => fixed(sh('./valve open'), stuck, sh('./bucket 5')))).toEqual(['wrong']);
  });

  it('is wrong from the third time in a row', () => {
    const verdicts = verdictsOf(otherWay, otherWay, otherWay, () => water(5), otherWay);
    expect(verdicts).toEqual(['failed', 'failed', 'wrong', 'agreed', 'failed']);
  });
});

it('holds an edit that breaks the steps to the whole history', () => {
  const history = [water(2), water(3), water(4)];
  const file = fileFrom(history);
  const edited = { ...file, steps: file.steps.map((step) => ({ ...step, args: { command: './pump 1' } })) };
  expect(backtest(edited, history)).toMatchObject({ wrong: 3, gate: 'failed' });
});
