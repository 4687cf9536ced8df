import type { Episode } from '../../../../shared/episode.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { Refusal } from '../../../../shared/reason.ts';
import type { Scope } from '../../../../shared/reflex/file.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import { personOf } from '../../../episodes/people.ts';
import { quotable } from '../../../episodes/quotable.ts';
import { readCronJobs } from '../../../hermes/cron.ts';
import { outcomeOf } from '../../../outcomes/outcomes.ts';
import type { Desk } from '../../../store/desk.ts';
import { jobFolder } from '../../folder.ts';
import { showsTheModel } from '../../verify/backtest/history.ts';
import { isBrokenRun } from '../mining/broken.ts';
import { listNotOffered } from '../mining/candidates.ts';

const LATEST_READ = 100;
const FEWEST_RUNS = 4;
const MOST_SHOWN = 12;

/** What the model is shown of a pattern, and what it may not choose. */
export interface DraftingSample {
  scope: Scope;
  /** Null for a person's requests. */
  job: { name: string; prompt: string } | null;
  skill: string | null;
  /** Oldest first. */
  shown: Episode[];
  /** How many runs are kept from it, for the back-test. */
  keptBack: number;
}

const kindOf = ({ inputs, steps }: Episode): string =>
  JSON.stringify([inputs, steps.map(({ args, result }) => [args, result?.fields])]).replace(/\d+/g, '0');

/** At most half of the runs, none of the newest third, and one of each kind before a second of any. */
export function chooseShown(runs: Episode[], unfit: (run: Episode) => boolean): Episode[] {
  const older = runs.slice(0, Math.floor((runs.length * 2) / 3)).filter((run) => !unfit(run));
  const kinds = [...groupBy(older.toReversed(), kindOf).values()].sort((a, b) => b.length - a.length);
  const chosen = kinds
    .flatMap((kind) => kind.map((run, turn) => ({ run, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Math.min(MOST_SHOWN, Math.floor(runs.length / 2)));
  return older.filter((run) => chosen.some((each) => each.run === run));
}

/** For the pattern, among those not offered, that this episode belongs to. */
export function draftingSampleOf(desk: Desk, episodeId: string): DraftingSample {
  const pattern = listNotOffered(desk).find(({ episodes }) => episodes.includes(episodeId));
  if (!pattern)
    throw new Refusal(
      'no_pattern',
      `${episodeId} is no episode of a pattern that was not offered.`,
      '`reflex-desk candidates --not-offered` lists them.',
    );
  const usable = getEpisodes(desk, pattern.episodes.slice(-LATEST_READ))
    .filter((run) => showsTheModel(run) && !isBrokenRun(run))
    .sort((a, b) => a.at.localeCompare(b.at));
  const last = usable.at(-1);
  const person = last ? personOf(desk, last) : 'owner';
  if (person === null)
    throw new Refusal(
      'unknown_sender',
      'The desk does not know whose requests these are. Say so under Settings, People.',
    );
  const runs = usable.filter((run) =>
    last?.cron_job ? run.request === last.request : personOf(desk, run) === person && run.cwd === last?.cwd,
  );
  const inHermes = new Set(quotable(desk, runs));
  const shown = chooseShown(
    runs,
    (run) => !inHermes.has(run) || outcomeOf(desk, run.id)?.outcome === 'failure',
  );
  if (!last || runs.length < FEWEST_RUNS || shown.length < FEWEST_RUNS / 2)
    throw new Refusal(
      'too_few',
      `A draft needs ${FEWEST_RUNS} finished runs: two earlier ones that did not fail and are still in Hermes, to write it from, and two more to test it on.`,
    );
  const job = readCronJobs(desk.home.path).jobs.find(({ id }) => id === last.cron_job);
  if (last.cron_job && !job) throw new Refusal('no_job', 'This cron job has been removed.');
  return {
    scope: job
      ? { person, cron_job: job.id, cwd: jobFolder(desk, job.id, runs) }
      : { person, cwd: last.cwd ?? undefined },
    job: job ? { name: job.name, prompt: last.request } : null,
    skill: pattern.skill,
    shown,
    keptBack: runs.length - shown.length,
  };
}
