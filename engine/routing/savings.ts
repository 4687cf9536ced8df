import type { TurnEnded } from '../../shared/bridge.ts';
import type { HintEffect, Savings } from '../../shared/contract/routing.ts';
import type { ReflexRun, Saved } from '../../shared/decision.ts';
import { branchesOf } from '../../shared/reflex/branches.ts';
import { type Window, windowStart } from '../../shared/time.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import { agreeingEpisodes } from './evidence.ts';

const BASELINE_EPISODES = 30;

/** SQL: how many of a set of `runs` needed no model, and how many were handed to it. */
export const RUN_ENDINGS = `count(*) FILTER (WHERE state = 'answered' AND wrong IS NULL) AS answered_runs,
  count(*) FILTER (WHERE state IN ('handed_over', 'fell_back')) AS handed_over_runs`;

type Ended = Pick<ReflexRun, 'state' | 'branch'>;

/** The baseline is the routine run. News would have cost the model more than that, with or without a reflex. */
function isRoutine({ file }: Reflex, { state, branch }: Ended): boolean {
  if (state === 'fell_back') return file.when.scope.cron_job === undefined;
  return (
    state === 'answered' || (state === 'handed_over' && branch !== null && branchesOf(file).length === 1)
  );
}

/**
 * What the model used to spend on this work, less what this turn spent; null where the two cannot be compared.
 * A person's request that fell back can come out below zero.
 */
export function savedBy(desk: Desk, reflex: Reflex, run: Ended, turn: TurnEnded): Saved | null {
  if (!isRoutine(reflex, run)) return null;
  const before = desk.store
    .sql<Record<keyof Saved, number | null>>(
      `SELECT avg(api_calls) AS calls, avg(tokens) AS tokens, avg(cost_usd) AS cost_usd, avg(duration_ms) AS time_ms
       FROM episodes WHERE id IN (SELECT value FROM json_each(?))`,
    )
    .get(JSON.stringify(agreeingEpisodes(desk, reflex, BASELINE_EPISODES)));
  const { calls = null, tokens = null, cost_usd = null, time_ms = null } = before ?? {};
  return {
    // With no episode to go by: a call for each step issued, and one for the answer.
    calls: (calls ?? turn.issued + 1) - turn.model_calls,
    tokens: tokens === null ? null : tokens - turn.tokens,
    cost_usd: cost_usd === null || !tokens ? null : cost_usd * (1 - turn.tokens / tokens),
    time_ms: time_ms === null ? null : time_ms - turn.duration_ms,
  };
}

function hintEffects(desk: Desk, since: string): HintEffect[] {
  return desk.store
    .sql<HintEffect>(
      `SELECT route, count(*) AS turns, avg(model_calls) AS calls, avg(before) AS calls_before,
         sum(model_calls < before) AS fewer, sum(model_calls > before) AS more
       FROM (SELECT route, model_calls, decision ->> '$.hint.calls_before' AS before FROM decisions
             WHERE route IN ('FAST', 'HYBRID') AND at >= ? AND model_calls > 0)
       WHERE before IS NOT NULL GROUP BY route`,
    )
    .all(since);
}

/** A run that was reported as wrong still ran, but saved nothing. */
export function savings(desk: Desk, window: Window): Savings {
  const since = windowStart(window, desk.now());
  const totals = desk.store
    .sql<Omit<Savings, 'hints'>>(
      `SELECT count(*) AS runs, ${RUN_ENDINGS}, total(saved ->> 'calls') AS calls, sum(saved ->> 'tokens') AS tokens,
         sum(saved ->> 'cost_usd') AS cost_usd, sum(saved ->> 'time_ms') AS time_ms
       FROM (SELECT state, wrong, iif(wrong IS NULL, saved, NULL) AS saved FROM runs WHERE at >= ?)`,
    )
    .get(since) as Omit<Savings, 'hints'>;
  return { ...totals, hints: hintEffects(desk, since) };
}
