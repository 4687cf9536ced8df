import type { BacktestFigures } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { CronJob } from '../../../hermes/cron.ts';
import { showsTheModel } from '../../verify/backtest/history.ts';
import { casesOf, figuresOf, isEvidence, type Judged, tryOn } from '../../verify/backtest/replay.ts';
import type { CompileOptions } from '../compiling/compile.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { traceOf } from '../compiling/trace.ts';
import { isBrokenRun } from '../mining/broken.ts';
import { maskTraces } from '../mining/masks.ts';
import { whyNoPattern, whyNotOffer } from '../mining/offering.ts';
import { draftsFrom, type Mined } from '../mining/patterns.ts';

export interface JobHistory {
  /** Its `prompt` is as its runs have it, with secrets masked. */
  job: CronJob;
  /** Its runs under that prompt, oldest first. Broken ones and a reflex's are among them. */
  runs: Episode[];
  /** The newest runs under the prompt before, oldest first. */
  earlier: Episode[];
  /** Judged a failure, by the signals or by the operator. */
  failed: (episode: Episode) => boolean;
  timeZone?: string;
  /** A skill's text, for the names that it gives to values. */
  manualOf?: (skill: string) => string | undefined;
}

export interface JobDraft {
  /** The caller names it after the job. */
  file: ReflexFile;
  skill: string | null;
  /** The runs that it rests on, oldest first. */
  episodes: Episode[];
  backtest: BacktestFigures;
}

const RECENT_RUNS = 30;

/** Where a job's runs part ways, its reflex is the longest beginning that they share. */
function sharedBeginning(history: Judged[], options: CompileOptions): Mined {
  const masked = maskTraces(
    history.map(({ episode }) => traceOf(episode)),
    options.timeZone,
  );
  const holds = (file: ReflexFile): boolean => {
    const cases = casesOf(file, { ...tryOn(file, history, options), declined: [] });
    const { gate } = figuresOf(cases);
    return (
      gate === 'passed' ||
      (gate === 'untested' && cases.slice(-FEWEST_EPISODES).every(({ verdict }) => verdict === 'learned'))
    );
  };
  const whole = draftsFrom(masked, options);
  const [best] = whole.drafts;
  if (best && holds(best.file)) {
    // If any run went on to do more (an alert, a repair), a fixed answer would pass over that day.
    const always = tryOn(best.file, history, options).fired.every(({ comparison }) => comparison.agreed);
    return { drafts: [always ? best : { ...best, file: { ...best.file, answer: 'model' } }], refused: [] };
  }
  if (!best && whole.refused.length > 0) return whole;
  for (let most = 6; most >= 0; most--) {
    const [shorter] = draftsFrom(masked, options, most).drafts;
    if (shorter && holds(shorter.file)) return { drafts: [shorter], refused: [] };
  }
  return whole;
}

/** A job's one reflex, or why it has none. */
export function mineJob({ runs, failed, timeZone, manualOf }: JobHistory): JobDraft | { reason: Reason } {
  const history = runs
    .filter((run) => showsTheModel(run) && !isBrokenRun(run) && run.inputs.length === 0)
    .map((episode): Judged => ({ episode, outcome: failed(episode) ? 'failure' : 'success' }));
  const recent = history.filter(({ outcome }) => outcome === 'success').slice(-RECENT_RUNS);
  const {
    drafts: [draft],
    refused,
  } = sharedBeginning(recent, { person: 'owner', timeZone, manualOf });
  if (!draft) return { reason: refused[0]?.reason ?? whyNoPattern(history) };
  const { file, skill } = draft;
  const tried = tryOn(file, history, { timeZone });
  const reason = whyNotOffer(tried.fired);
  if (reason) return { reason };
  const episodes = tried.fired.filter(isEvidence).map(({ episode }) => episode);
  return { file, skill, episodes, backtest: figuresOf(casesOf(file, tried)) };
}
