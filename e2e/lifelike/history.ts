import { createHash } from 'node:crypto';
import { Dice } from '../support/dice.ts';
import { Run } from './run.ts';

export interface Job<News extends string = string> {
  name: string;
  /** Minutes between runs. */
  every: number;
  runs: number;
  /** Oldest first. */
  prompts: [string, ...string[]];
  /** In the home's `scripts/`. */
  script?: string;
  /** Each kind of news, with its share of the runs. It comes at least once. */
  news: Record<News, number>;
  /** Its reply is new every time, so no run of it is routine. */
  creative?: boolean;
  /** A command that must not be run unless the model ran it too. */
  destroys?: string;
  /** Sets up what lasts from run to run, and gives the function that plays one. */
  start(dice: Dice): (run: Run<News>) => void;
}

/** Holds a job's kinds of news to those that it lists. */
export function job<News extends string>(described: Job<News>): Job {
  return described as Job;
}

export interface History {
  id: string;
  job: Job;
  /** Oldest first. */
  runs: Run[];
}

export interface Setting {
  seed: number;
  /** Every job's last run is in the minutes before this. */
  end: Date;
  workdir: string;
  /** Whether the provider is down for a stretch of each job's runs. */
  outages: boolean;
}

/** So that a job has something to be compared with, and ends in good health. */
const CALM_AT_EACH_END = 3;

function plannedNews({ runs, news }: Job, dice: Dice): Map<number, string> {
  const free = dice.shuffled(
    Array.from({ length: runs - 2 * CALM_AT_EACH_END }, (_, n) => n + CALM_AT_EACH_END),
  );
  return new Map(
    Object.entries(news).flatMap(([kind, share]) =>
      free.splice(0, Math.max(1, Math.round(share * runs))).map((n) => [n, kind] as const),
    ),
  );
}

/** The seed decides the values, the model's whims, and when news, edits and outages come. */
export function historyOf(job: Job, { seed, end, workdir, outages }: Setting): History {
  const digest = createHash('sha256').update(`${seed} ${job.name}`).digest();
  const dice = new Dice(1 + digest.readUIntBE(0, 3));
  const news = plannedNews(job, dice);
  const somewhere = (): number => Math.floor(job.runs * dice.around(0.05, 0.8));
  const editedAt = job.prompts.slice(1).map(somewhere);
  const downFrom = somewhere();
  const downTo = outages ? downFrom + Math.ceil(job.runs * dice.around(0.01, 0.08)) : 0;
  const play = job.start(dice);
  const runs = Array.from({ length: job.runs }, (_, n) => {
    const early = (job.runs - 1 - n) * job.every * 60 + dice.between(250, 300);
    const edits = editedAt.filter((edit) => edit <= n).length;
    const at = new Date(end.getTime() - early * 1000);
    const prompt = job.prompts[edits] ?? job.prompts[0];
    const run = new Run({ at, prompt, edits, news: news.get(n) ?? null, workdir }, dice);
    play(run);
    if (n >= downFrom && n < downTo) [run.calls.length, run.reply] = [0, null];
    return run;
  });
  return { id: digest.toString('hex', 3, 9), job, runs };
}
