import fc from 'fast-check';
import { expect, it } from 'vitest';
import { testDesk } from '../../../../e2e/support/desk.ts';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf } from '../../../../e2e/support/mining.ts';
import type { Candidate } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { saveEpisodes } from '../../../episodes/save.ts';
import { casesAsMined } from './as-mined.ts';
import { tryOn } from './replay.ts';

function backtest(episodes: Episode[]) {
  const file = draftsOf(episodes)[0]?.file;
  const history = episodes.map((each) => ({ episode: each, outcome: 'success' as const }));
  return file ? casesAsMined(file, tryOn(file, history), {}) : [];
}

const PHRASINGS = ['bill # for 0', 'charge # 0', 'send # a bill over 0'];
const bill = (who: string, amount: number, phrasing = 'bill # for 0', output = `billed ${who}`) =>
  episode(phrasing.replace('0', String(amount)).replace('#', who), [sh(`./bill "${who}" ${amount}`, output)]);

it('gives an episode the same verdict whatever comes after it', () => {
  const turn = fc.tuple(
    fc.constantFrom('Acme', 'Birch Tiles', 'Cobalt', 'Dune Road Press', 'Elm'),
    fc.constantFrom(12, 35, 48, 700, 90_000),
    fc.constantFrom(...PHRASINGS),
  );
  let agreed = 0;
  fc.assert(
    fc.property(
      fc.array(turn, { minLength: 16, maxLength: 24 }),
      fc.integer({ min: 4, max: 15 }),
      (turns, cut) => {
        const history = turns.map((each) => bill(...each));
        const later = new Map(backtest(history).map((each) => [each.episode_id, each]));
        for (const { episode_id, verdict, saved } of backtest(history.slice(0, cut))) {
          expect(later.get(episode_id)).toMatchObject({ verdict, saved });
          if (verdict === 'agreed') agreed++;
        }
      },
    ),
    { numRuns: 25 },
  );
  expect(agreed).toBeGreaterThan(10);
});

const close = (queue: string) =>
  episode('drain the oldest queue', [
    sh('./queue status', `oldest: ${queue}, waiting`),
    sh(`./drain ${queue}`, 'ok'),
  ]);
const QUEUES = ['mail', 'mail', 'mail', 'mail', 'print', 'print', 'mail', 'print'];

it('leaves it to the model where the earlier runs had taken a value for a constant, though the file has since learned better', () => {
  const cases = backtest(QUEUES.map(close));
  expect(cases.map(({ verdict }) => verdict).slice(3, 5)).toEqual(['agreed', 'handed_over']);
  expect(cases.at(-1)?.verdict).toBe('agreed');
});

it('saves nothing where a check of that time would have handed over', () => {
  const history = [bill('Acme', 12), bill('Elm', 13), bill('Cobalt', 14), bill('Elm', 15)];
  const cases = backtest([...history, bill('Acme', 16, undefined, 'sent a copy')]);
  expect(cases.slice(3)).toMatchObject([
    { verdict: 'agreed', saved: 2 },
    { verdict: 'handed_over', saved: 0, detail: expect.stringContaining('did not meet a check') },
  ]);
});

it('replays an edited file as edited, and one that was only given its folder as mined', async () => {
  const { desk, api, work } = testDesk();
  saveEpisodes(desk, QUEUES.map(close));
  await api.app.refresh();
  const [{ yaml, backtest: figures }] = (await api.candidates.list()) as [Candidate];
  expect(figures.agreed).toBeLessThan(5);
  const placed = await api.reflexes.edited({ yaml, edit: { cwd: work } });
  expect(await api.candidates.backtest({ yaml: placed })).toMatchObject(figures);
  const edited = yaml.replace(/answer: .*/g, 'answer: Drained.');
  expect(await api.candidates.backtest({ yaml: edited })).toMatchObject({ agreed: 5, wrong: 0 });
});
