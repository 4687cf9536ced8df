import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { getEpisode } from '../../engine/episodes/episodes.ts';
import { approveReflex } from '../../engine/review/reflex/approval.ts';
import { OPERATOR } from '../support/desk.ts';
import { reflexYaml } from '../support/reflex.ts';
import { routedDesk } from '../support/routing.ts';
import { openLab } from './lab.ts';
import { venv } from './venv.ts';

describe.skipIf(!venv)('a reflex with no steps in real Hermes', () => {
  it("answers with no model, and its run is not taken for the model's", async () => {
    const lab = await openLab();
    onTestFinished(lab.close);
    const { api, desk, hermes } = lab;
    routedDesk(lab);
    await lab.install();
    const prompt = 'Remind me to water the ferns.';
    const job = await hermes.createJob(prompt);
    const when = { requests: [prompt], scope: { person: 'owner', cron_job: job } };
    const yaml = reflexYaml([], {}, { format: 2, when, slots: {}, answer: 'Water the ferns.' });
    await api.app.refresh();
    approveReflex(desk, OPERATOR, { skill: 'time', yaml, reason: 'Read it', origin: 'operator' });
    const latest = async () => {
      await api.app.refresh();
      return api.routing.why({});
    };

    for (let run = 0; run < 3; run++) await hermes.runJob(job);
    await vi.waitFor(async () => expect((await latest()).shadow?.state).toBe('agreed'), 60_000);
    await api.outcomes.verdict({ id: (await latest()).episode_id ?? '', outcome: 'success' });
    await api.confidence.setGates({ live: 0.3 });
    await api.app.refresh();
    await api.routing.move({ name: 'task', state: 'live' });
    await api.routing.setSwitch({ on: true });

    const asked = hermes.model.requests.length;
    expect(await hermes.runJob(job)).toContain('Water the ferns.');
    expect(hermes.model.requests).toHaveLength(asked);
    await vi.waitFor(async () => {
      const { run, episode_id } = await latest();
      expect(run).toMatchObject({ state: 'answered', outcome: 'success', steps: [] });
      expect(getEpisode(desk, episode_id ?? '')).toMatchObject({ by_reflex: true, api_calls: 0 });
    }, 60_000);
  });
});
