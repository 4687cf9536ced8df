import { isDeepStrictEqual } from 'node:util';
import type { Outline, ReflexSource } from '../../../shared/contract/reflexes.ts';
import { branchesOf } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { jobNames } from '../../episodes/job-names.ts';
import { exampleRequest } from '../../reflexes/verify/dry-run/dry-run.ts';
import { asksFirst, effectsOf } from '../../steps/effects.ts';
import { slotsWithRules } from '../../reflexes/match/new-values.ts';
import { parseReflex } from '../../reflexes/program/file/parse.ts';
import { boundScripts } from '../../reflexes/registry/binding.ts';
import { reflexesCalled } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { exactText } from '../../text/decode.ts';
import { isSecretFile } from '../../text/secret-files.ts';
import { MASK, maskSecrets } from '../../text/secrets.ts';
import { blobText } from '../../versions/snapshots.ts';
import { unseenPrograms, whyNoCronScript, whyNoScript } from './export.ts';
import { reflexFolderOf } from './folders.ts';
import { promptLimits } from './prompt-limits.ts';
import { findSource, trialOf } from './source.ts';

function markedBranches(desk: Desk, file: ReflexFile): Outline['branches'] {
  const [reflex] = reflexesCalled(desk, file.name);
  const parsed = reflex && parseReflex(blobText(desk, reflex.hash));
  const approved = parsed?.ok ? branchesOf(parsed.file) : undefined;
  return branchesOf(file).map((branch) => ({
    ...branch,
    is_new: approved?.every((each) => !isDeepStrictEqual(each, branch)) ?? false,
  }));
}

/** What the operator should know of a reflex before approving it. */
export function outlineOf(desk: Desk, source: ReflexSource): Outline | null {
  const found = findSource(desk, source);
  const parsed = parseReflex(found.yaml);
  if (!parsed.ok) return null;
  const { file } = parsed;
  const trial = trialOf(desk, found, file);
  return {
    name: file.name,
    requests: file.when.requests,
    job_names: Object.fromEntries(jobNames(desk)),
    cron_job: file.when.scope.cron_job ?? null,
    person: file.when.scope.person,
    slots: slotsWithRules(file),
    steps: file.steps.map((step) => ({ ...step, effects: effectsOf(step), asks_first: asksFirst(step) })),
    branches: markedBranches(desk, file),
    prompt_limits: promptLimits(file),
    folder: reflexFolderOf(desk, trial),
    scripts: boundScripts(file, trial.skillDir).map(({ path, content }) => ({
      path,
      text: content && (isSecretFile(path) ? MASK : maskSecrets(exactText(content))),
    })),
    example: exampleRequest(trial, desk.now()),
    no_script: whyNoScript(file),
    no_cron_script: whyNoCronScript(file),
    unseen_programs: unseenPrograms(file),
  };
}
