import { THE_DESK } from '../../shared/actor.ts';
import { links } from '../../shared/links.ts';
import { EvaluationResult, type EvaluationGate, isWaiting, type Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { raiseAlert } from '../store/alerts.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import { getSubject } from '../versions/subjects.ts';
import { close } from './close.ts';
import { guardSettings } from './guard.ts';
import { auditDetail, expected, getItem, type Item } from './items.ts';
import { withInbox } from './lock.ts';
import { getProposal } from './proposals.ts';
import { hasSuite, newSkillsOf, suiteHash } from './suites.ts';

const PASS_PERCENT = 80;

export function verdictOn({ passed, total, fixed_rules_failed }: EvaluationResult): {
  ok: boolean;
  detail: string;
} {
  const rate = `${passed} of ${plural(total, 'run')} passed (${Math.floor((100 * passed) / total)}%)`;
  if (fixed_rules_failed.length > 0)
    return { ok: false, detail: `A fixed rule failed: ${fixed_rules_failed.join(', ')}. ${rate}.` };
  const ok = 100 * passed >= PASS_PERCENT * total;
  return { ok, detail: ok ? `${rate}.` : `${rate}; ${PASS_PERCENT}% must.` };
}

function resultFor(desk: Desk, hash: string): EvaluationResult | undefined {
  const row = desk.store.sql<{ result: string }>('SELECT result FROM gate_results WHERE hash = ?').get(hash);
  return row && EvaluationResult.parse(JSON.parse(row.result));
}

function gatedChanges(item: Item): Item['changes'] {
  if (item.form === 'rollback' && !item.edited) return [];
  return item.changes.filter(
    (change) => change.kind === 'skill' && change.next !== null && change.next !== expected(change),
  );
}

/** What the gate holds or, where an edit is already live, what the operator may compare with the text before it. */
export function evaluatedChanges(item: Item): Item['changes'] {
  const gated = gatedChanges(item);
  if (gated.length > 0 || item.form !== 'unreviewed') return gated;
  return item.changes.filter(({ kind, base, next }) => kind === 'skill' && base && next && base !== next);
}

export function evaluatedSkills(desk: Desk, item: Item): Subject[] {
  return evaluatedChanges(item).flatMap(({ subject_id, base }) =>
    subject_id && base ? [getSubject(desk, subject_id)] : [],
  );
}

export function evaluationGateOf(desk: Desk, item: Item): EvaluationGate {
  const skills = evaluatedSkills(desk, item);
  if (gatedChanges(item).length === 0) {
    const live = 'It is already live, so none is needed. Evaluate it to compare it with the version before.';
    return { status: 'not_needed', detail: hasSuite(desk, skills) ? live : '' };
  }
  const result = resultFor(desk, item.hash);
  if (result) {
    const { ok, detail } = verdictOn(result);
    // A pass says nothing about cases added since. A failure stands until another evaluation replaces it.
    if (!ok || item.state === 'approved' || result.suite_hash === suiteHash(desk, skills, item))
      return { status: ok ? 'passed' : 'failed', detail };
  }
  const lapsed = result && 'The suite has changed since these bytes passed.';
  const suited = hasSuite(desk, skills, item);
  if (guardSettings.read(desk).forbid_waivers)
    return {
      status: 'waiver_forbidden',
      detail: lapsed
        ? `${lapsed} A setting forbids waivers.`
        : `These bytes were never evaluated, and a setting forbids waivers.${suited ? '' : ' Approve a suite for the skill first.'}`,
    };
  return suited
    ? {
        status: 'waiver_with_reason',
        detail: lapsed ?? 'The skill has a suite, and these bytes were never run against it.',
      }
    : { status: 'waiver', detail: lapsed ?? 'Never evaluated: the skill has no suite.' };
}

/** Refuses what the gate stops, and gives the waiver that an approval must record, if it needs one. */
export function passGate(desk: Desk, item: Item, waiver: string | undefined): string | null {
  const { status, detail } = evaluationGateOf(desk, item);
  if (status === 'not_needed' || status === 'passed') return null;
  if (status === 'failed')
    throw new Refusal('evaluation_failed', `These bytes failed their evaluation. ${detail} Edit them first.`);
  if (status === 'waiver_forbidden') {
    const lacksSuite = !hasSuite(desk, evaluatedSkills(desk, item), item);
    const owner = newSkillsOf(item).length > 0 ? item.id : item.subject;
    const first = lacksSuite ? `\`reflex-desk suite ${owner} --from FILE --save\` does that, and ` : '';
    throw new Refusal(status, detail, `${first}\`reflex-desk evaluate ${item.id}\` evaluates it.`);
  }
  if (status === 'waiver') return waiver ?? detail;
  if (waiver) return waiver;
  throw new Refusal(
    'needs_waiver',
    `${detail} Evaluate them, or give a reason to go without.`,
    'Give it with --waive-evaluation.',
  );
}

/** `hash` is the proposal's when the evaluation began: the result says nothing about bytes edited since. */
export function recordEvaluation(desk: Desk, id: string, hash: string, given: EvaluationResult): Proposal {
  return withInbox(desk, () => {
    const item = getItem(desk, id);
    const suite_hash = given.suite_hash ?? suiteHash(desk, evaluatedSkills(desk, item), item);
    const result = EvaluationResult.parse({ ...given, suite_hash });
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
