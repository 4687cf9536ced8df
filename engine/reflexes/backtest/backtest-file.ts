import type { Backtest, SideBySide } from '../../../shared/candidate.ts';
import type { Episode } from '../../../shared/episode.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Desk } from '../../store/desk.ts';
import { buildMatcher } from '../matching/matcher.ts';
import { renderAnswer } from '../stepping/render.ts';
import { compareWithEpisode } from './agreement.ts';
import { historyFor, loaderFor, timeZoneOf } from './history.ts';
import { replay, tryOn } from './replay.ts';
import { wrongCases } from './wrong-cases.ts';

/** How any reflex file, mined or edited, would have done on this home's history. */
export function backtestFile(desk: Desk, file: ReflexFile): Backtest {
  const timeZone = timeZoneOf(desk);
  const { fired, declined } = tryOn(file, historyFor(desk, file, loaderFor(desk)), timeZone);
  return replay(file, fired, [...declined, ...wrongCases(desk, file, timeZone)]);
}

/** One case opened: what the reflex would have done beside what the model did. */
export function sideBySide(desk: Desk, file: ReflexFile, episode: Episode): SideBySide {
  const { fit } = buildMatcher([{ file }]).match(episode.request, { now: new Date(episode.at) });
  const acting = fit ? file : { ...file, steps: [], answer: 'model' };
  const { pairings, values } = compareWithEpisode(acting, fit?.slots ?? {}, episode, timeZoneOf(desk));
  const answer = renderAnswer(acting, values);
  return { pairings, answer: answer.ok ? answer.text : file.answer, reply: episode.reply };
}
