import { type Actor, actorLabel, requireOperator } from '../../shared/actor.ts';
import type { ShadowRun } from '../../shared/decision.ts';
import type { Episode } from '../../shared/episode.ts';
import type { Outcome } from '../../shared/outcome.ts';
import { Refusal } from '../../shared/reason.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { isBrokenRun } from '../reflexes/learn/mining/broken.ts';
import type { Comparison } from '../reflexes/verify/backtest/agreement.ts';
import { isReadOnly } from '../steps/effects.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import type { Bytes } from './evidence.ts';
import { maskedForDecision } from './stored.ts';

export function beginShadowRun(desk: Desk, seq: number, { id, hash }: Bytes, spotCheck: boolean): void {
  desk.store
    .sql('INSERT INTO shadow_runs (seq, at, reflex_id, hash, spot_check) VALUES (?, ?, ?, ?, ?)')
    .run(seq, desk.now().toISOString(), id, hash, Number(spotCheck));
}

export function dropShadowRun(desk: Desk, seq: number): void {
  desk.store.sql('DELETE FROM shadow_runs WHERE seq = ?').run(seq);
}

type Row = Pick<ShadowRun, 'state' | 'detail' | 'branch' | 'line' | 'acknowledged_by'> & {
  spot_check: number;
  in_writing_step: number;
  model_steps: string;
};

export function shadowRunAt(desk: Desk, seq: number): ShadowRun | null {
  const row = desk.store
    .sql<Row>(
      'SELECT spot_check, state, detail, branch, line, model_steps, in_writing_step, acknowledged_by FROM shadow_runs WHERE seq = ?',
    )
    .get(seq);
  if (!row) return null;
  const model_steps = JSON.parse(row.model_steps) as ToolCall[];
  return {
    ...row,
    spot_check: row.spot_check === 1,
    in_writing_step: row.in_writing_step === 1,
    model_steps,
  };
}

/** A comparison, and what it counts as for the reflex's confidence. */
type Weighed = Pick<ShadowRun, 'state' | 'detail' | 'branch' | 'line' | 'model_steps' | 'in_writing_step'> &
  Pick<Outcome, 'outcome' | 'confirmed'>;

/** `isNew`: the request held a value on which the reflex would not have run. */
export function weighShadowRun(
  comparison: Comparison,
  episode: Episode,
  { outcome, confirmed }: Outcome,
  isNew: boolean,
): Weighed {
  const { verdict, differs, pairings, actual, ending } = comparison;
  const { branch, line } = ending;
  const common = { branch, line, model_steps: actual, in_writing_step: false, confirmed: false };
  const notCompared = (detail: string): Weighed => ({
    ...common,
    state: 'not_compared',
    detail,
    outcome: 'unknown',
  });
  if (verdict === 'handed_over')
    return notCompared(
      differs ? comparison.detail : `It would have left this to the model. ${comparison.detail}`,
    );
  const cutShort = episode.kind === 'cron' ? isBrokenRun(episode) : episode.ending !== 'replied';
  if (verdict === 'agreed' && !(cutShort && episode.kind === 'cron')) {
    const detail =
      outcome === 'failure' ? 'The model did the same, and it went wrong.' : 'The model did the same.';
    return { ...common, state: 'agreed', detail, outcome, confirmed };
  }
  if (isNew)
    return notCompared(`A value was new, so it would have left this to the model. ${comparison.detail}`);
  // A model that reports a failure where the reflex is silent is just what to go by.
  if (cutShort || verdict === 'failed' || (outcome === 'failure' && differs !== 'manner'))
    return notCompared("The model's own attempt failed or was cut short, so it is nothing to go by.");
  const differing = pairings().flatMap(({ status, reflex, model }) =>
    status === 'differs' ? [reflex, model] : [],
  );
  const in_writing_step = differing.some((call) => call && !isReadOnly(call));
  return {
    ...common,
    state: 'disagreed',
    detail: comparison.detail,
    in_writing_step,
    outcome: 'failure',
  };
}

export function recordComparison(desk: Desk, seq: number, weighed: Weighed): void {
  const { state, detail, branch, line, model_steps, in_writing_step, outcome, confirmed } = maskedForDecision(
    desk,
    seq,
    weighed,
  );
  desk.store
    .sql(
      'UPDATE shadow_runs SET state = ?, detail = ?, branch = ?, line = ?, model_steps = ?, in_writing_step = ?, outcome = ?, confirmed = ? WHERE seq = ?',
    )
    .run(
      state,
      detail,
      branch,
      line,
      JSON.stringify(model_steps),
      Number(in_writing_step),
      outcome,
      Number(confirmed),
      seq,
    );
}

export interface ShadowRecord {
  agreements: number;
  disagreements: number;
  /** Decisions in which a writing step differed, and which the operator has yet to acknowledge. */
  unacknowledged: string[];
}

export function shadowRecord(desk: Desk, { id, hash }: Bytes): ShadowRecord {
  const row = desk.store
    .sql<{ agreements: number; disagreements: number; unacknowledged: string }>(
      `SELECT count(*) FILTER (WHERE state = 'agreed' AND outcome <> 'failure') AS agreements,
         count(*) FILTER (WHERE state = 'disagreed') AS disagreements,
         json_group_array(d.id) FILTER (WHERE in_writing_step AND acknowledged_by IS NULL) AS unacknowledged
       FROM shadow_runs JOIN decisions d USING (seq) WHERE reflex_id = ? AND hash = ?`,
    )
    .get(id, hash);
  return {
    agreements: 0,
    disagreements: 0,
    ...row,
    unacknowledged: JSON.parse(row?.unacknowledged ?? '[]') as string[],
  };
}

/** It no longer bars going live. It still counts against the reflex's confidence. */
export function acknowledge(
  desk: Desk,
  actor: Actor,
  decision: { seq: number; id: string; reflex: string | null },
): void {
  requireOperator(actor, 'acknowledge a disagreement');
  desk.store.transaction('desk', () => {
    const { changes } = desk.store
      .sql("UPDATE shadow_runs SET acknowledged_by = ? WHERE seq = ? AND state = 'disagreed'")
      .run(actorLabel(actor), decision.seq);
    if (changes === 0)
      throw new Refusal('no_disagreement', `In decision ${decision.id} no reflex disagreed with the model.`);
    const reason = 'Acknowledged a disagreement with the model';
    audit(desk, actor, {
      action: 'acknowledge',
      subject: decision.reflex ?? '',
      reason,
      detail: { decision: decision.id },
    });
  });
}
