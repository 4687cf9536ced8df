import { startOfDay } from 'date-fns/startOfDay';
import { z } from 'zod';
import { type Actor, requireOperator } from '../../shared/actor.ts';
import { type DailyOpinion, DailyTokens } from '../../shared/contract/evaluation.ts';
import type { TaskRun } from '../../shared/evaluation.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { HOUR_MS } from '../../shared/time.ts';
import { plural } from '../../shared/words.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { findModel } from '../hermes/player.ts';
import type { Desk } from '../store/desk.ts';
import { defineSettings } from '../store/settings.ts';
import { askOpinion, likelyTokens } from './opinion.ts';
import { cancelTask, findTask, isAnyRunning, startTask, type Work } from './tasks.ts';
import { type Reading, worthReading } from './worth-reading.ts';

const settings = defineSettings(
  'second_opinion',
  z.object({
    on: z.boolean().default(false),
    daily_tokens: DailyTokens.default(50_000),
    /** Its verdicts are given at this operator's request. */
    operator: z.string().default(''),
  }),
);

const SUBJECT = 'recent episodes';
export const IS_DAILY = `kind = 'opinion' AND subject = '${SUBJECT}'`;
/** While it reads, the operator's own evaluations must wait. */
const AT_ONCE = 8;
const TIMEOUT_S = 120;
const LOOK_MS = 600_000;
/** Soon after the app opens, once indexing has had its turn. */
const FIRST_LOOK_MS = 60_000;
const REST_AFTER_FAILURE_MS = HOUR_MS;

const midnight = (desk: Desk): number => startOfDay(desk.now()).getTime();

function spentToday(desk: Desk): DailyOpinion['today'] {
  const spent = desk.store.sql<DailyOpinion['today']>(
    "SELECT count(*) FILTER (WHERE key NOT GLOB 'unanswered *') AS episodes, total(tokens) AS tokens FROM opinions_asked WHERE at >= ?",
  );
  return spent.get(midnight(desk)) ?? { episodes: 0, tokens: 0 };
}

function tokensLeft(desk: Desk): number {
  const { on, daily_tokens } = settings.read(desk);
  return on ? daily_tokens - spentToday(desk).tokens : 0;
}

function modelOf({ home }: Desk): string {
  if (home.sample)
    throw new Refusal('no_model', 'The sample home has no model. Open your own home to use yours.');
  return findModel(home.path).model;
}

export function dailyOpinion(desk: Desk): DailyOpinion {
  const { on, daily_tokens } = settings.read(desk);
  const status = { on, daily_tokens, today: spentToday(desk) };
  const last = findTask(desk, IS_DAILY);
  try {
    return { ...status, model: modelOf(desk), problem: on && last?.state === 'failed' ? last.note : null };
  } catch (error) {
    return { ...status, model: null, problem: messageOf(error) };
  }
}

export function setDailyOpinion(
  desk: Desk,
  actor: Actor,
  change: { on?: boolean; daily_tokens?: number },
): void {
  requireOperator(actor, "spend the model's tokens");
  if (change.on) modelOf(desk);
  settings.change(desk, actor, change.on ? { ...change, operator: actor.name } : change);
  const last = findTask(desk, IS_DAILY);
  if (change.on === false && last?.state === 'running') cancelTask(desk, last.id);
}

/** The latest task that the operator started, unless the second opinion is reading right now. */
export function taskToShow(desk: Desk): TaskRun | null {
  const daily = findTask(desk, IS_DAILY);
  return daily?.state === 'running' ? daily : findTask(desk, `NOT (${IS_DAILY})`);
}

async function read(work: Work, readings: Reading[]): Promise<string> {
  const { desk, task } = work;
  const note = desk.store.sql('INSERT OR REPLACE INTO opinions_asked VALUES (?, ?, ?, ?)');
  for (const { key, episode } of readings) {
    if (likelyTokens(desk, episode) > tokensLeft(desk) || !getEpisode(desk, episode.id)) continue;
    const [at, before] = [desk.now().getTime(), task.tokens];
    // Counted first, so that a crash cannot make it free.
    note.run(key, episode.cron_job, at, likelyTokens(desk, episode));
    work.report({ note: 'Judging' });
    let isRead = false;
    try {
      const answer = await askOpinion(work, episode);
      if ('error' in answer && answer.outage)
        throw new Refusal('outage', `The model gave no answer: ${answer.error}`);
      isRead = true;
    } finally {
      desk.store.transaction('history', () => {
        desk.store.sql('DELETE FROM opinions_asked WHERE key = ?').run(key);
        const tokens = Math.round(task.tokens - before);
        if (isRead) note.run(key, episode.cron_job, at, tokens);
        else note.run(`unanswered ${task.id}`, null, at, tokens);
      });
    }
    work.report({ done: task.done + 1 });
  }
  return `The model read ${plural(task.done, 'episode')}.`;
}

/** Starts the model on what is worth reading, if the operator has left that on and today's budget allows. */
export function askDueOpinions(desk: Desk): TaskRun | null {
  const left = tokensLeft(desk);
  if (left <= 0 || isAnyRunning(desk)) return null;
  const last = findTask(desk, IS_DAILY);
  const hasStopped = last?.state === 'failed' || last?.state === 'cancelled';
  if (hasStopped && Math.abs(desk.now().getTime() - Date.parse(last.started_at)) < REST_AFTER_FAILURE_MS)
    return null;
  const readings = worthReading(desk, midnight(desk), AT_ONCE).filter(
    ({ episode }) => likelyTokens(desk, episode) <= left,
  );
  if (readings.length === 0) return null;
  const tokens = readings.reduce((sum, { episode }) => sum + likelyTokens(desk, episode), 0);
  return startTask(
    desk,
    { kind: 'operator', name: settings.read(desk).operator },
    {
      kind: 'opinion',
      subject: SUBJECT,
      proposal_id: null,
      estimate: { model: modelOf(desk), runs: readings.length, tokens, basis: '' },
      run: (work) => read(work, readings),
    },
    { budget: left, timeout_s: TIMEOUT_S },
  );
}

/** Looks for work now and then while a window is open. Returns how to stop. */
export function keepAskingOpinions(desk: Desk): () => void {
  const look = (): void => {
    timer = setTimeout(look, LOOK_MS).unref();
    try {
      askDueOpinions(desk);
    } catch {
      // Settings says that no model can be reached, and indexing that a database cannot be read.
    }
  };
  let timer = setTimeout(look, FIRST_LOOK_MS).unref();
  return () => clearTimeout(timer);
}
