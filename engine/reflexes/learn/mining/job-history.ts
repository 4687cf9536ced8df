import type { Episode } from '../../../../shared/episode.ts';
import { getEpisodes } from '../../../episodes/episodes.ts';
import { keptText, TEXT_LIMITS } from '../../../episodes/kept-text.ts';
import { type CronJob, hasJobsFile, readCronJobs, unlistedJob } from '../../../hermes/cron.ts';
import type { Desk } from '../../../store/desk.ts';
import { jobFolder } from '../../folder.ts';
import { timeZoneOf } from '../../verify/backtest/history.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import type { JobHistory } from '../jobs/mine-job.ts';

const MOST_RUNS = { present: 3000, earlier: 40 };
const OF_JOB = "cron_job = ? AND kind = 'cron' AND NOT undone AND ending <> 'running'";

interface Prompt {
  id: number;
  text: string;
  runs: number;
}

/** Finds a job by its id; undefined once it has been removed. Where jobs.json cannot be read, none is known to be gone. */
export function jobFinder({ home }: Desk): (id: string) => CronJob | undefined {
  const { jobs, problems } = readCronJobs(home.path);
  const isListed = jobs.length > 0 || (problems.length === 0 && hasJobsFile(home.path));
  return (id) => (isListed ? jobs.find((job) => job.id === id) : unlistedJob(id));
}

/** The prompts that a job has run under, the one last used first. */
function promptsOf({ store }: Desk, job: string): Prompt[] {
  return store
    .sql<Prompt>(
      `SELECT id, text, runs FROM (
         SELECT request_id, count(*) AS runs, max(at) AS last FROM episode_rows WHERE ${OF_JOB} GROUP BY request_id
       ) CROSS JOIN requests ON id = request_id ORDER BY last DESC`,
    )
    .all(job);
}

/** Hermes takes invisible characters out of a prompt. */
const wordsOf = (text: string): string => text.replace(/[\p{Cf}\s]+/gu, '');

/** Failing the job's very prompt, the latest will do if it holds it: a release of Hermes may add words of its own. */
function presentAmong(prompts: Prompt[], wanted: string): Prompt | undefined {
  const words = wordsOf(wanted);
  const [latest] = prompts;
  return (
    prompts.find(({ text }) => wordsOf(text) === words) ??
    (latest && wordsOf(latest.text).includes(words) ? latest : undefined)
  );
}

/** All that a job's reflex is learned from. After an edit of its prompt, `runs` is empty until it has run again. */
export function historyOfJob(desk: Desk, job: CronJob): JobHistory {
  const failures = new Set<string>();
  const runsUnder = (prompt: Prompt | undefined, most: number): Episode[] => {
    if (!prompt) return [];
    const rows = desk.store
      .sql<{ id: string; outcome: string }>(
        `SELECT id, outcome FROM episode_rows CROSS JOIN outcomes ON episode_id = id
         WHERE ${OF_JOB} AND +request_id = ? ORDER BY episode_rows.at DESC, id DESC LIMIT ?`,
      )
      .all(job.id, prompt.id, most);
    for (const { id, outcome } of rows) if (outcome === 'failure') failures.add(id);
    return getEpisodes(desk, rows.map(({ id }) => id).reverse());
  };
  const [prompts, wanted] = [promptsOf(desk, job.id), keptText(job.prompt.trim(), TEXT_LIMITS.request)];
  const present = presentAmong(prompts, wanted);
  const previous = prompts.find((prompt) => prompt !== present && prompt.runs >= FEWEST_EPISODES);
  const runs = runsUnder(present, MOST_RUNS.present);
  return {
    job: { ...job, prompt: present?.text ?? wanted },
    runs,
    earlier: runsUnder(previous, MOST_RUNS.earlier),
    failed: ({ id }) => failures.has(id),
    timeZone: timeZoneOf(desk),
    folder: jobFolder(desk, job.id, runs),
  };
}
