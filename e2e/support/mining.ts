import { unlistedJob } from '../../engine/hermes/cron.ts';
import { mineJob } from '../../engine/reflexes/learn/jobs/mine-job.ts';
import type { CompiledDraft } from '../../engine/reflexes/learn/compiling/compile.ts';
import { buildMatcher } from '../../engine/reflexes/match/matcher.ts';
import { minePatterns } from '../../engine/reflexes/learn/mining/patterns.ts';
import { planSteps } from '../../engine/reflexes/program/plan.ts';
import { play } from '../../engine/reflexes/program/interpreter.ts';
import { startingValues } from '../../engine/reflexes/program/render.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import { callLine } from '../../shared/reflex/wording.ts';
import { episode, sh } from './episode.ts';

/** What a person's requests, or one job's runs, give. */
export function draftsOf(episodes: Episode[]): Pick<CompiledDraft, 'file' | 'skill'>[] {
  const [first] = episodes;
  if (!first?.cron_job) return minePatterns(episodes, { person: 'owner' }).drafts;
  const job = { ...unlistedJob(first.cron_job), prompt: first.request };
  const mined = mineJob({ job, runs: episodes, earlier: [], failed: () => false });
  return 'reason' in mined ? [] : [mined];
}

/** The steps that the drafts would take for a request once its values are known, one line each; null when none fits. */
export function served(
  drafts: Pick<CompiledDraft, 'file'>[],
  request: string,
  now = new Date(2027, 5, 15, 9),
): string[] | null {
  const { fit } = buildMatcher(drafts).match(request, { now });
  const plan = fit && planSteps(fit.reflex.file, fit.slots, now);
  return plan?.ok ? plan.steps.map(callLine) : null;
}

/** How many steps the draft that takes a request runs on these outputs (with their exit codes), and what it answers. */
export function playedOn(
  drafts: Pick<CompiledDraft, 'file'>[],
  request: string,
  outputs: (string | [string, number])[],
): { ran: number; answer: string | null } {
  const now = new Date(2027, 5, 15, 9);
  const { fit } = buildMatcher(drafts).match(request, { now });
  if (!fit) throw new Error(`No draft takes "${request}".`);
  const { file } = fit.reflex;
  const { played, answer } = play(file, { values: startingValues(file, fit.slots, now), now }, (move) => {
    const output = outputs[move.played.length] ?? '';
    return (typeof output === 'string' ? sh('', output) : sh('', ...output)).result;
  });
  return { ran: played.length, answer };
}

/** A cron run at 07:00, local time, on the given day of March 2026. */
export function cronRun(day: number, steps: Step[], rest: Partial<Episode> = {}): Episode {
  const at = new Date(2026, 2, day, 7).toISOString();
  return episode('Send the daily report.', steps, {
    kind: 'cron',
    platform: 'cron',
    cron_job: 'job1',
    cwd: null,
    at,
    ...rest,
  });
}
