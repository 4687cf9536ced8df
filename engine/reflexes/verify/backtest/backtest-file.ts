import type { Backtest, SideBySide } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { Desk } from '../../../store/desk.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { renderAnswer } from '../../program/render.ts';
import { compareWithEpisode } from './agreement.ts';
import { casesAsMined } from './as-mined.ts';
import { circumstancesOf, historyFor, loaderFor, timeZoneOf } from './history.ts';
import { casesOf, resultOf, tryOn } from './replay.ts';
import { wrongCases } from './wrong-cases.ts';

/** How a file would have done on this home's history. `isMined`: history wrote it, and nobody has changed what it does. */
export function backtestFile(desk: Desk, file: ReflexFile, isMined = false): Backtest {
  const circumstances = circumstancesOf(desk);
  const tried = tryOn(file, historyFor(desk, file, loaderFor(desk)), circumstances);
  return resultOf(
    isMined && !file.when.scope.cron_job ? casesAsMined(file, tried, circumstances) : casesOf(file, tried),
    wrongCases(desk, file, circumstances),
  );
}

/** One case opened: what the reflex would have done beside what the model did. */
export function sideBySide(desk: Desk, file: ReflexFile, episode: Episode): SideBySide {
  const { fit } = buildMatcher([{ file }], circumstancesOf(desk)).match(episode.request, {
    now: new Date(episode.at),
  });
  const acting = fit ? file : { ...file, steps: [], answer: 'model' };
  const { pairings, values } = compareWithEpisode(acting, fit?.slots ?? {}, episode, timeZoneOf(desk));
  const answer = renderAnswer(acting, values);
  return { pairings: pairings(), answer: answer.ok ? answer.text : file.answer, reply: episode.reply };
}
