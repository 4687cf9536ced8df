import type { Outline, Source } from '../../../shared/contract/reflexes.ts';
import { exampleRequest } from '../../reflexes/verify/dry-run/dry-run.ts';
import { asksFirst, effectsOf } from '../../steps/effects.ts';
import { parseReflex } from '../../reflexes/program/file/parse.ts';
import { boundScripts } from '../../reflexes/registry/binding.ts';
import type { Desk } from '../../store/desk.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { unseenPrograms, whyNoCronScript, whyNoScript } from './export.ts';
import { folderOf } from './folders.ts';
import { findSource, trialOf } from './source.ts';

/** What the operator should know of a reflex before she approves it. */
export function outlineOf(desk: Desk, source: Source): Outline | null {
  const found = findSource(desk, source);
  const parsed = parseReflex(found.yaml);
  if (!parsed.ok) return null;
  const { file } = parsed;
  const trial = trialOf(desk, found, file);
  return {
    name: file.name,
    cron_job: file.when.scope.cron_job ?? null,
    slots: file.slots,
    steps: file.steps.map((step) => ({ ...step, effects: effectsOf(step), asks_first: asksFirst(step) })),
    answer: file.answer === 'model' ? null : file.answer,
    folder: folderOf(desk, trial),
    scripts: boundScripts(file, trial.skillDir).map(({ path, content }) => ({
      path,
      text: content && maskSecrets(content.toString()),
    })),
    example: exampleRequest(trial, desk.now()),
    no_script: whyNoScript(file),
    no_cron_script: whyNoCronScript(file),
    unseen_programs: unseenPrograms(file),
  };
}
