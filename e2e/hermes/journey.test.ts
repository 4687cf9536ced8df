import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { RecordedDecision } from '../../shared/decision.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { command, commandJson } from '../support/command.ts';
import { type Lab, openLab } from './lab.ts';
import { follows, type Script, shell } from './model.ts';
import { venv } from './venv.ts';

/** The history is a home that real Hermes wrote. Its work folder was /home/op/work, and is now the lab's. */
async function withApprovedCandidate(
  name: string,
  script: Script,
  edit: (yaml: string, lab: Lab) => string,
): Promise<Lab> {
  // Hermes refuses to run a cron job on another model than the one that it was made for.
  const model = { provider: 'custom:mock', default: 'mock-model', context_length: 200_000 };
  const lab = await openLab({ script, config: { model } }, 'v0.19.0');
  onTestFinished(lab.close);
  // Later releases run a job that names no folder in this one, not where `hermes cron run` was typed.
  appendFileSync(join(lab.home, 'config.yaml'), `terminal:\n  cwd: ${JSON.stringify(lab.work)}\n`);
  await lab.api.app.refresh();
  const candidate = (await lab.api.candidates.list()).find((each) => each.name === name);
  if (!candidate) throw new Error(`The history gave no candidate called ${name}.`);
  const file = join(lab.root, `${name}.yaml`);
  writeFileSync(file, edit(candidate.yaml, lab));
  commandJson(lab, 'edit', candidate.id, '--from', file);
  commandJson(lab, 'approve', candidate.id);
  commandJson(lab, 'verdict', candidate.episodes.at(-1)?.id ?? '', 'success');
  await lab.install();
  commandJson(lab, 'routing', 'on');
  return lab;
}

describe.skipIf(!venv)('from history to a reflex that needs no model', { timeout: 600_000 }, () => {
  it("for a person's request", async () => {
    const script = follows([
      [
        /^log (\d+) hours on (.+)$/,
        ([, hours, client]) => [
          shell(`bin/hours "${client}" ${hours}`),
          shell('tail -n 3 data/hours.csv'),
          `Logged ${hours} hours on ${client}.`,
        ],
      ],
    ]);
    const lab = await withApprovedCandidate('hours', script, (yaml, { work }) =>
      yaml
        .replace('/home/op/work', work)
        .replace(/^answer: .*/m, 'answer: Logged {{hours}} hours on {{name}}.'),
    );
    const { hermes, work } = lab;
    const sheet = join(work, 'data', 'hours.csv');
    writeFileSync(sheet, '');

    for (const request of [
      'log 2 hours on Acme Tiles',
      'log 3 hours on Copperline',
      'log 4 hours on Dune Coffee',
    ]) {
      expect(command(lab, 'reflex', 'live', 'hours').status).toBe(1);
      await hermes.ask(request);
    }
    expect(hermes.model.requests).toHaveLength(9);
    const offer = commandJson<Proposal[]>(lab, 'inbox').find(
      ({ summary }) => summary === 'hours is ready to go live',
    );
    commandJson(lab, 'approve', offer?.id ?? 'no offer');

    // The model takes a new name once, and the reflex the next time.
    expect(await hermes.ask("log 5 hours on O'Hara Works")).not.toContain('Served by');
    expect(hermes.model.requests).toHaveLength(12);
    expect(commandJson<RecordedDecision>(lab, 'why')).toMatchObject({
      reasons: [{ code: 'new_value' }],
      learned: [{ value: "O'Hara Works" }],
    });
    const reply = await hermes.ask("log 7 hours on O'Hara Works");
    expect(hermes.model.requests).toHaveLength(12);
    expect(reply).toContain('Served by the reflex hours');
    expect(readFileSync(sheet, 'utf8')).toBe(
      "Acme Tiles,2\nCopperline,3\nDune Coffee,4\nO'Hara Works,5\nO'Hara Works,7\n",
    );
    expect(commandJson<RecordedDecision>(lab, 'why')).toMatchObject({
      route: 'REFLEX',
      slots: { hours: '7', name: "O'Hara Works" },
      model_calls: 0,
      episode_id: expect.any(String),
      run: { state: 'answered', outcome: 'success' },
    });

    expect(command(lab, 'reflex', 'values', 'hours').stdout).toContain("O'Hara Works");
    commandJson(lab, 'reflex', 'remove-value', 'hours', "O'Hara Works");
    expect(commandJson(lab, 'route', "log 1 hours on O'Hara Works")).toMatchObject({ route: 'SLOW' });
  });

  it('for a cron job, once the operator has worded its answer', async () => {
    const script = follows([
      [
        /Write my morning brief/,
        () => [
          shell('bin/books overdue'),
          shell('bin/books balance'),
          { tool: 'read_file', args: { path: 'notes/todo.md' } },
          'Your brief.',
        ],
      ],
    ]);
    const lab = await withApprovedCandidate('morning-brief', script, (yaml, { work }) =>
      yaml
        .replace(
          / {2}- id: read_file[^]*/,
          'answer: "Good morning. {{overdue.output}}; {{balance.output}}"\n',
        )
        .replace(/cwd: .*/, `cwd: ${work}`),
    );
    const { hermes } = lab;
    const job = 'e52e007ebf11';

    // Neither figure follows on from the recorded history, so each leaves one run to the model, uncompared.
    for (let run = 0; run < 5; run++) expect(await hermes.runJob(job)).toContain('Your brief.');
    const asked = hermes.model.requests.length;
    commandJson(lab, 'reflex', 'live', 'morning-brief');

    expect(await hermes.runJob(job)).toMatch(
      /Good morning\. open invoices: .*balance EUR .*Served by the reflex morning-brief/s,
    );
    expect(hermes.model.requests).toHaveLength(asked);
  });
});
