import type { BacktestFigures } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import { branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { literalTemplate } from '../../../../shared/reflex/template.ts';
import type { CronJob } from '../../../hermes/cron.ts';
import { faultsIn } from '../../program/file/faults.ts';
import { printReflex } from '../../program/file/print.ts';
import { FILE_LIMITS } from '../../program/file/limits.ts';
import { backtestOnRuns } from '../../verify/backtest/job-runs.ts';
import type { Judged } from '../../verify/backtest/replay.ts';
import { commonest } from '../compiling/counting.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { isBrokenRun } from '../mining/broken.ts';
import { failsTooOften, whyNoPattern } from '../mining/offering.ts';
import { type Lessons, type Program, programsOf } from './program.ts';

export interface JobHistory {
  /** Its `prompt` is as its runs have it, with secrets masked. */
  job: CronJob;
  /** Its runs under that prompt, oldest first. Broken ones and a reflex's are among them. */
  runs: Episode[];
  /** The newest runs under the prompt before, oldest first. */
  earlier: Episode[];
  /** Judged a failure, by the signals or by the operator. */
  failed: (episode: Episode) => boolean;
  /** Where Hermes runs its commands. */
  folder?: string;
  timeZone?: string;
}

export interface JobDraft {
  /** The caller names it after the job. */
  file: ReflexFile;
  skill: string | null;
  /** The runs that it rests on, oldest first. */
  episodes: Episode[];
  backtest: BacktestFigures;
}

/** A run that a reflex answered shows nothing of the model. One that it handed over does. */
const showsTheModel = (run: Episode): boolean => !isBrokenRun(run) && (!run.by_reflex || run.api_calls > 0);

function skillOf(runs: Episode[]): string | null {
  const top = commonest(runs.flatMap(({ skills }) => [...new Set(skills.map(({ name }) => name))]));
  return top && top.count * 2 >= runs.length ? top.item : null;
}

/** A lone branch that needs nothing of its own is written as its steps' checks and one answer. */
function flattened(program: Program): Program {
  const [{ when, answer, ...rest }, ...others] = branchesOf(program) as [NonNullable<Program['branches']>[0]];
  const ofSteps = Object.keys(when).every((id) => program.steps.some((step) => step.id === id));
  if (others.length > 0 || Object.keys(rest).length > 0 || !ofSteps) return program;
  const steps = program.steps.map((step) => (when[step.id] ? { ...step, expect: when[step.id] } : step));
  return { steps, clock: program.clock, answer };
}

function fileOf({ job, folder }: JobHistory, program: Program): ReflexFile {
  const scope = { person: 'owner', ...(folder ? { cwd: folder } : {}), cron_job: job.id };
  return {
    format: 2,
    name: 'job',
    when: { requests: [literalTemplate(job.prompt)], scope },
    slots: {},
    ...flattened(program),
  };
}

const isSound = (file: ReflexFile): boolean =>
  [...faultsIn(file)].length === 0 && Buffer.byteLength(printReflex(file)) < FILE_LIMITS.bytes / 2;

/** A job's one reflex, or why it has none. */
export function mineJob(history: JobHistory): JobDraft | { reason: Reason } {
  const { job, failed, timeZone } = history;
  const runs = history.runs.filter(showsTheModel);
  const judged = runs.map(
    (episode): Judged => ({ episode, outcome: failed(episode) ? 'failure' : 'success' }),
  );
  if (runs.length === 0) {
    const detail =
      'None of its runs shows the model at work: each lacked a reply, a skill or its script’s output.';
    return { reason: { code: 'broken', detail } };
  }
  const served = history.runs.filter((run) => run.by_reflex && run.api_calls === 0).length;
  const lessons: Lessons = {
    prompt: job.prompt,
    runs,
    earlier: history.earlier.filter(showsTheModel),
    served,
    failed,
    timeZone,
  };
  for (const program of programsOf(lessons)) {
    const file = fileOf(history, program);
    if (!isSound(file)) continue;
    const { cases, ...backtest } = backtestOnRuns(file, judged, timeZone);
    const agreed = new Set(
      cases.filter(({ verdict }) => verdict === 'agreed').map((each) => each.episode_id),
    );
    if (backtest.gate === 'failed' || agreed.size < FEWEST_EPISODES) continue;
    // Checks keep a reflex that answers away from failing runs. Steps alone would only repeat the fault.
    const failing = branchesOf(file).every(({ answer }) => answer === MODEL) && failsTooOften(judged);
    if (failing) return { reason: failing };
    if (backtest.calls_saved === 0)
      return { reason: { code: 'saves_nothing', detail: 'A reflex would save no model call here.' } };
    const episodes = runs.filter(({ id }) => agreed.has(id));
    return { file, skill: skillOf(episodes), episodes, backtest };
  }
  return { reason: whyNoPattern(judged) };
}
