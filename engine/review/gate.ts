import { THE_DESK } from '../../shared/actor.ts';
import { links } from '../../shared/links.ts';
import { EvaluationResult, type Gate, isWaiting, type Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import { raiseAlert } from '../store/alerts.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { childrenOf } from '../versions/subjects.ts';
import { close } from './close.ts';
import { guardSettings } from './guard.ts';
import { auditDetail, expected, getItem, type Item } from './items.ts';
import { withInbox } from './lock.ts';
import { getProposal } from './proposals.ts';

const PASS_PERCENT = 80;

export function verdictOn({ passed, total, fixed_rules_failed }: EvaluationResult): {
  ok: boolean;
  detail: string;
} {
  const rate = `${passed} of ${total} runs passed (${Math.floor((100 * passed) / total)}%)`;
  if (fixed_rules_failed.length > 0)
    return { ok: false, detail: `A fixed rule failed: ${fixed_rules_failed.join(', ')}. ${rate}.` };
  const ok = 100 * passed >= PASS_PERCENT * total;
  return { ok, detail: ok ? `${rate}.` : `${rate}; ${PASS_PERCENT}% must.` };
}

function resultFor(desk: Desk, hash: string): EvaluationResult | undefined {
  const row = desk.store.sql<{ result: string }>('SELECT result FROM gate_results WHERE hash = ?').get(hash);
  return row && EvaluationResult.parse(JSON.parse(row.result));
}

export function evaluatedSkills(item: Item): Item['changes'] {
  if (item.form === 'rollback' && !item.edited) return [];
  return item.changes.filter(
    (change) => change.kind === 'skill' && change.next !== null && change.next !== expected(change),
  );
}

export function gateOf(desk: Desk, item: Item): Gate {
  const skills = evaluatedSkills(item);
  if (skills.length === 0) return { status: 'not_needed', detail: '' };
  const result = resultFor(desk, item.hash);
  if (result) {
    const { ok, detail } = verdictOn(result);
    return { status: ok ? 'passed' : 'failed', detail };
  }
  if (guardSettings.read(desk).forbid_waivers)
    return {
      status: 'waiver_forbidden',
      detail: 'These bytes were never evaluated, and a setting forbids waivers.',
    };
  const hasSuite = skills.some(
    ({ subject_id }) =>
      subject_id && childrenOf(desk, subject_id).some(({ kind, present }) => kind === 'suite' && present),
  );
  return hasSuite
    ? {
        status: 'waiver_with_reason',
        detail: 'The skill has a suite, and these bytes were never run against it.',
      }
    : { status: 'waiver', detail: 'Never evaluated: the skill has no suite.' };
}

/** Refuses what the gate stops, and gives the waiver that an approval must record, if it needs one. */
export function passGate(desk: Desk, item: Item, waiver: string | undefined): string | null {
  const { status, detail } = gateOf(desk, item);
  if (status === 'not_needed' || status === 'passed') return null;
  if (status === 'failed')
    throw new Refusal('evaluation_failed', `These bytes failed their evaluation. ${detail} Edit them first.`);
  if (status === 'waiver_forbidden') throw new Refusal(status, `${detail} Evaluate the proposal first.`);
  if (status === 'waiver') return waiver ?? detail;
  if (waiver) return waiver;
  throw new Refusal('needs_waiver', `${detail} Evaluate them, or give a reason with --waive-evaluation.`);
}

/** `hash` is the proposal's when the evaluation began: the result says nothing about bytes edited since. */
export function recordEvaluation(
  desk: Desk,
  proposal: string | { id: string },
  hash: string,
  given: EvaluationResult,
): Proposal {
  const id = typeof proposal === 'string' ? proposal : proposal.id;
  const result = EvaluationResult.parse(given);
  return withInbox(desk, () => {
    const item = getItem(desk, id);
    const at = desk.now().toISOString();
    const verdict = result.total > 0 ? verdictOn(result) : null;
    desk.store.transaction('desk', () => {
      if (verdict)
        desk.store
          .sql('INSERT OR REPLACE INTO gate_results VALUES (?, ?, ?)')
          .run(hash, JSON.stringify(result), at);
      const bytes = hash === item.hash ? auditDetail(item) : { ...auditDetail(item), hash, bytes: undefined };
      const reason = verdict?.detail ?? 'No run gave a verdict.';
      audit(desk, THE_DESK, {
        action: 'evaluate',
        subject: item.subject,
        reason,
        detail: { ...bytes, ...result },
      });
    });
    if (verdict?.ok === false && hash === item.hash && isWaiting(item) && item.form !== 'unreviewed') {
      close(desk, THE_DESK, item, 'reject', verdict.detail);
      raiseAlert(desk, {
        id: `proposal_rejected:${id}:${hash}`,
        alert_type: 'proposal_rejected',
        subject: item.subject,
        message: `A change to ${item.subject} failed its evaluation and was rejected. ${verdict.detail}`,
        at,
        link: links.proposal(id),
      });
    }
    return getProposal(desk, id);
  });
}
