import { describe, expect, it } from 'vitest';
import { directClient } from '../../engine/api/client.ts';
import { getItem, waitingItems } from '../../engine/review/items.ts';
import { AGENT } from '../support/desk.ts';
import type { Script } from './model.ts';
import { studio } from './studio.ts';
import { venv } from './venv.ts';

const UNCHECKED = `
format: 2
name: sync-the-bank
when:
  requests: ["Sync the bank for week {{week}}"]
  scope: { person: "telegram:99" }
slots: { week: { type: number, min: 1, max: 53 } }
steps:
  - { id: fetch, tool: terminal, args: { command: "bin/bank fetch week-{{week}}" } }
  - { id: balance, tool: terminal, args: { command: bin/books balance } }
`;
const CHECKED = `${UNCHECKED}branches:
  - when:
      fetch:
        shapes: ["fetched {{count}} transactions for week-{{week}}"]
        values: { count: { type: number, min: 1, max: 60 } }
      balance:
        shapes: ["balance EUR {{sum}}"]
        values: { sum: { type: number, min: 0 } }
    answer: The bank feed is up to date.
`;
const fenced = (yaml: string): string => `Here it is.\n\n\`\`\`yaml${yaml}\`\`\``;

async function onBankSync(script: Script) {
  const lab = await studio(script);
  const pattern = (await lab.api.candidates.notOffered()).find(({ skill }) => skill === 'bank-sync');
  return { ...lab, task: { kind: 'draft', episode: pattern?.episodes.at(-1) ?? '' } as const };
}

describe.skipIf(!venv)('Draft with my model, on real Hermes', { timeout: 240_000 }, () => {
  it('has an unchecked file corrected, and proposes it with a back-test on the runs kept back', async () => {
    const { api, desk, hermes, run, task } = await onBankSync(({ asked }) =>
      fenced(asked.includes('follows the output of "fetch"') ? CHECKED : UNCHECKED),
    );
    expect(await api.evaluation.estimate(task)).toMatchObject({ runs: 3 });
    await expect(directClient(desk, AGENT).evaluation.start({ task })).rejects.toThrow('Only the operator');
    expect(hermes.model.requests).toEqual([]);

    const job = await run(task);
    expect(job).toMatchObject({ state: 'done', done: 2 });
    expect(hermes.model.requests.map(({ tools }) => tools)).toEqual([[], []]);
    const { state, evidence, id } = getItem(desk, job.proposal_id ?? '');
    expect(state).toBe('pending');
    const yaml = (await api.inbox.diff({ id })).files[0]?.after ?? '';
    expect(yaml).toContain('person: owner');

    const { cases = [] } = (await api.candidates.backtest({ yaml })) ?? {};
    const sent = hermes.model.requests.map(({ raw }) => raw).join();
    const agreed = cases.filter(({ verdict }) => verdict === 'agreed');
    const seen = cases.filter(({ at }) => sent.includes(at));
    expect(agreed.length).toBeGreaterThan(0);
    expect(seen).not.toEqual([]);
    expect(seen.filter((each) => agreed.includes(each))).toEqual([]);
    expect(evidence.episodes).toEqual(expect.arrayContaining(seen.map(({ episode_id }) => episode_id)));
    expect(job.note).toContain(`agreed with the model in ${agreed.length} of`);
  });

  it('proposes nothing when every file is refused, the model declines, or the budget is spent', async () => {
    const { desk, hermes, run, task } = await onBankSync(() => fenced(UNCHECKED));
    expect(await run(task)).toMatchObject({
      state: 'failed',
      note: expect.stringContaining('refused 3 times'),
    });
    expect(await run(task, { budget: 10 })).toMatchObject({ state: 'over_budget' });
    hermes.model.script = () => 'NO REFLEX: It takes judgement.';
    expect(await run(task)).toMatchObject({ note: 'Your model wrote no reflex: It takes judgement.' });
    expect(hermes.model.requests).toHaveLength(5);
    expect(waitingItems(desk).filter(({ origin }) => origin === 'drafted')).toEqual([]);
  });
});
