import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { propose } from '../../engine/review/propose.ts';
import { sha256 } from '../../engine/versions/snapshots.ts';
import { findSubject } from '../../engine/versions/subjects.ts';
import type { TaskRun, TaskInput } from '../../shared/evaluation.ts';
import { DEPLOY_SUITE } from '../support/deploy-site.ts';
import { AGENT, testDesk } from '../support/desk.ts';
import { startHermes } from './hermes.ts';
import type { Script } from './model.ts';
import { venv } from './venv.ts';

/** The recorded home with a suite for deploy-site, on real Hermes with a scripted model. */
export async function studio(script: Script, suite = DEPLOY_SUITE, config: Record<string, unknown> = {}) {
  const test = testDesk('v0.19.0');
  const { api, desk } = test;
  const hermes = await startHermes(test, { script, config });
  for (const [name, value] of Object.entries({ ...hermes.env, REFLEX_DESK_HERMES: venv?.hermes }))
    vi.stubEnv(name, value);
  onTestFinished(() => {
    hermes.close();
    vi.unstubAllEnvs();
  });
  await api.app.refresh();
  await api.evaluation.saveSuite({ skill: 'deploy-site', path: 'evals/cases.yaml', text: suite, base: null });
  const folder = join(test.home, findSubject(desk, 'deploy-site').path);
  const text = readFileSync(join(folder, 'SKILL.md'), 'utf8');
  const ended = async ({ id }: TaskRun): Promise<TaskRun> => {
    while ((await api.evaluation.task({ id })).state === 'running') await setTimeout(50);
    return api.evaluation.task({ id });
  };
  return {
    ...test,
    hermes,
    folder,
    text,
    ended,
    run: async (task: TaskInput, limits = {}) => ended(await api.evaluation.start({ task, ...limits })),
    offer: (files: Record<string, string>) =>
      propose(desk, AGENT, {
        kind: 'skill',
        subject: 'deploy-site',
        files,
        origin: 'agent',
        summary: 'An edit',
      }),
  };
}

export function contentsOf(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return Object.fromEntries(
    entries.map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [path, entry.isFile() ? sha256(readFileSync(path)) : 'folder'];
    }),
  );
}
