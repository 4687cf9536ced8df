import type { Backtest, SideBySide } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { Desk } from '../../../store/desk.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { compareWithEpisode } from './agreement.ts';
import { casesAsMined } from './as-mined.ts';
import { circumstancesOf, historyFor, loaderFor, timeZoneOf } from './history.ts';
import { backtestJob, seenInHistory } from './job-runs.ts';
import { casesOf, backtestResultOf, tryOn } from './replay.ts';
import { wrongCases } from './wrong-cases.ts';

/** How a file would have done on this home's history. `isMined`: history wrote it, and nobody has changed what it does. */
export function backtestFile(desk: Desk, file: ReflexFile, isMined = false, seen: string[] = []): Backtest {
  const circumstances = circumstancesOf(desk);
  const marked = wrongCases(desk, file, circumstances);
  if (file.when.scope.cron_job !== undefined) return backtestJob(desk, file, marked, seen);
  const tried = tryOn(file, historyFor(desk, file, loaderFor(desk)), circumstances);
  return backtestResultOf(
    isMined ? casesAsMined(file, tried, circumstances) : casesOf(file, tried),
    marked,
    seen,
  );
}

/** One case opened: what the reflex would have done beside what the model did. */
export function sideBySide(desk: Desk, file: ReflexFile, episode: Episode): SideBySide {
  const { fit } = buildMatcher([{ file }], circumstancesOf(desk)).match(episode.request, {
    now: new Date(episode.at),
  });
  const acting = fit ? file : { ...file, steps: [], branches: undefined, answer: MODEL };
  const last = seenInHistory(desk, file, { before: episode.at });
  const { pairings, ending } = compareWithEpisode(acting, fit?.slots ?? {}, episode, timeZoneOf(desk), last);
  const template = ending.state === 'answered' ? branchesOf(acting)[ending.branch ?? 0]?.answer : null;
  return { pairings: pairings(), answer: ending.answer ?? template ?? null, reply: episode.reply };
}
