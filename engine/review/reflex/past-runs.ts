import type { PastRuns } from '../../../shared/contract/reflexes.ts';
import type { Episode } from '../../../shared/episode.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { branchesOf } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import { meansSilence } from '../../hermes/turn.ts';
import type { Ending } from '../../reflexes/program/interpreter.ts';
import { circumstancesOf, historyFor, loaderFor } from '../../reflexes/verify/backtest/history.ts';
import { compareJobRuns } from '../../reflexes/verify/backtest/job-runs.ts';
import { tryOn } from '../../reflexes/verify/backtest/replay.ts';
import type { Desk } from '../../store/desk.ts';

const EXAMPLES = 12;
const EXITS = 6;
const LINE_SHOWN = 300;

interface PastPlay {
  episode: Episode;
  ending: Ending;
  /** The model did otherwise than the reflex would have. */
  differed: boolean;
}

/** The file as it stands on each past run that it fits, newest first. */
function playPast(desk: Desk, file: ReflexFile): PastPlay[] {
  const runs =
    file.when.scope.cron_job === undefined
      ? tryOn(file, historyFor(desk, file, loaderFor(desk)), circumstancesOf(desk)).fired
      : compareJobRuns(desk, file);
  return runs
    .map(({ episode, comparison: { ending, verdict } }) => ({
      episode,
      ending,
      differed: verdict === 'wrong',
    }))
    .toReversed();
}

const idsOf = (plays: PastPlay[]): string[] => plays.slice(0, EXAMPLES).map(({ episode }) => episode.id);

const wasSilent = ({ episode }: PastPlay): boolean => meansSilence(episode.reply ?? '', episode.platform);

/** The newest, spread over time. Where the model was both silent and not, the two take turns. */
function examplesOf(plays: PastPlay[]): string[] {
  const kinds = [...groupBy(plays, wasSilent).values()].sort((a, b) => b.length - a.length);
  const turns = EXAMPLES / Math.max(1, kinds.length);
  const picked = Array.from({ length: turns }, (_, turn) =>
    kinds.flatMap((kind) => kind[Math.floor((turn * kind.length) / turns)]?.episode.id ?? []),
  );
  return [...new Set(picked.flat())];
}

function exitsOf(plays: PastPlay[]): PastRuns['exits'] {
  const alike = groupBy(plays, ({ ending }) =>
    (ending.line ?? ending.reason?.detail ?? '').replace(/\d[\d.,]*/g, '#'),
  );
  return [...alike.values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, EXITS)
    .map((group) => ({
      runs: group.length,
      examples: idsOf(group),
      line: group[0]?.ending.line?.slice(0, LINE_SHOWN) ?? null,
      reason: group[0]?.ending.reason?.detail ?? '',
    }));
}

/** How many past runs take each branch, and what is left to the model. */
export function pastRunsOf(desk: Desk, file: ReflexFile): PastRuns {
  const all = playPast(desk, file);
  const plays = all.filter(({ ending }) => !ending.played.some(({ assumed }) => assumed));
  const byBranch = groupBy(plays, ({ ending }) => (ending.reason ? null : ending.branch));
  const toModel = byBranch.get(null) ?? [];
  return {
    runs: plays.length,
    unknown: all.length - plays.length,
    branches: branchesOf(file).map((_, index) => {
      const took = byBranch.get(index) ?? [];
      const differed = took.filter((each) => each.differed);
      return {
        differed: { runs: differed.length, examples: idsOf(differed) },
        runs: took.length,
        silent: took.filter(wasSilent).length,
        examples: examplesOf(took),
      };
    }),
    to_model: toModel.length,
    exits: exitsOf(toModel),
  };
}
