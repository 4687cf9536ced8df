import { type Actor, requireOperator } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { recordVerdict } from '../outcomes/verdicts.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { addWrongCase, removeWrongCase } from '../reflexes/verify/backtest/wrong-cases.ts';
import { approvalsOf } from '../reflexes/registry/approvals.ts';
import { planSteps } from '../reflexes/program/plan.ts';
import { REPORTED } from '../review/reflex/reapproval.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import type { Logged } from './decisions.ts';
import type { Bytes } from './evidence.ts';
import { suspend } from './monitor.ts';
import { bytesOfRun } from './runs.ts';

/** The steps as the back-test will plan them, so that it can tell when an edit has changed them. */
function planOf(desk: Desk, { id, hash }: Bytes, { slots }: Logged): ToolCall[] | undefined {
  const file = approvalsOf(desk, id).find((approval) => approval.hash === hash)?.file;
  const plan = file && planSteps(file, slots, desk.now(), { timeZone: timeZoneOf(desk) });
  return plan?.ok ? plan.steps : undefined;
}

/** "This was wrong": the run is a failure, the reflex is suspended, and the request becomes a case in its back-test. */
export function reportWrong(desk: Desk, actor: Actor, decision: Logged, words: string): void {
  const { seq, id, reflex: name, request, episode_id } = decision;
  const reflex = bytesOfRun(desk, seq);
  if (!reflex || name === null)
    throw new Refusal('no_run', `No reflex ran in decision ${id}: the model took that request.`);
  if (decision.run?.wrong)
    throw new Refusal('already_reported', `That run has been reported as wrong already.`);
  const reason = maskSecrets(words);
  desk.store.transaction('desk', () => {
    desk.store
      .sql("UPDATE runs SET wrong = ?, outcome = 'failure', confirmed = 0 WHERE seq = ?")
      .run(reason, seq);
    addWrongCase(desk, name, { request, episode_id, reason, steps: planOf(desk, reflex, decision) });
    audit(desk, actor, {
      action: 'report_wrong',
      subject: name,
      reason,
      detail: { decision: id, hash: reflex.hash, outcome: decision.run?.outcome },
    });
    suspend(desk, reflex, REPORTED + reason, actor);
  });
  if (episode_id && actor.kind === 'operator')
    recordVerdict(desk, actor, { episode_id, outcome: 'failure', by: 'operator', reason });
}

/** Takes a report back: the run is judged as before, and its case goes. The reflex stays where it is. */
export function withdrawWrong(desk: Desk, actor: Actor, decision: Logged): void {
  requireOperator(actor, 'withdraw a report');
  const { seq, id, reflex: name, request, episode_id, run } = decision;
  if (!run || run.wrong === null || name === null)
    throw new Refusal('not_reported', `Decision ${id} has not been reported as wrong.`);
  const report = desk.store
    .sql<{ outcome: string | null }>(
      `SELECT detail ->> 'outcome' AS outcome FROM audit
       WHERE action = 'report_wrong' AND detail ->> 'decision' = ? ORDER BY seq DESC`,
    )
    .get(id);
  desk.store.transaction('desk', () => {
    desk.store
      .sql('UPDATE runs SET wrong = NULL, outcome = ? WHERE seq = ?')
      .run(report?.outcome ?? 'unknown', seq);
    const stillReported = desk.store
      .sql(
        'SELECT 1 FROM runs JOIN decisions USING (seq) WHERE wrong IS NOT NULL AND reflex = ? AND request = ?',
      )
      .get(name, request);
    if (!stillReported) removeWrongCase(desk, name, request);
    const reason = `Withdrew the report that a run was wrong (${run.wrong})`;
    audit(desk, actor, { action: 'withdraw_wrong', subject: name, reason, detail: { decision: id } });
  });
  if (!episode_id) return;
  const isReportsVerdict = desk.store
    .sql("SELECT 1 FROM verdicts WHERE episode_id = ? AND judged_by = 'operator' AND reason = ?")
    .get(episode_id, run.wrong.trim());
  if (isReportsVerdict) recordVerdict(desk, actor, { episode_id, outcome: null, by: 'operator' });
}
