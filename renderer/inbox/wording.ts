import { isOffer, type Proposal } from '../../shared/proposal.ts';
import type { FileDiff } from '../../shared/version.ts';
import type { Tone } from '../ui/controls.tsx';

/** The one thing to know about a proposal at a glance, if there is one. */
export function statusOf({
  kind,
  state,
  form,
  fault,
  origin,
  backtest_failed,
}: Proposal): { label: string; tone: Tone } | null {
  if (state === 'approved') return { label: form === 'unreviewed' ? 'Kept' : 'Approved', tone: 'good' };
  if (state === 'rejected')
    return { label: form === 'unreviewed' ? 'Reverted' : 'Rejected', tone: 'neutral' };
  if (state === 'expired') return { label: 'Expired', tone: 'neutral' };
  if (state === 'stale') return { label: 'Stale', tone: 'warn' };
  if (fault?.code === 'unknown_action') return { label: 'Unknown action', tone: 'warn' };
  if (fault) return { label: fault.code === 'malformed' ? 'Malformed' : 'Does not apply', tone: 'bad' };
  if (backtest_failed) return { label: 'Failed back-test', tone: 'bad' };
  // A reflex file that nobody approved never runs.
  if (form === 'unreviewed')
    return { label: kind === 'reflex' ? 'Not approved' : 'Already live', tone: 'warn' };
  if (form === 'rollback')
    return { label: origin === 'recovered' ? 'Recovered' : 'Rollback', tone: 'accent' };
  if (form === 'reapprove') return { label: 'Suspended', tone: 'warn' };
  return form === 'go_live' ? { label: 'Ready', tone: 'good' } : null;
}

/** What the two decisions are called for this proposal, on the buttons and afterwards. */
export function verbsFor(
  proposal: Proposal,
  files: FileDiff[] = [],
): { yes: string; didYes: string; no: string; didNo: string } {
  const { form, kind, subject } = proposal;
  const no =
    form === 'unreviewed'
      ? { no: 'Revert', didNo: `Reverted ${subject}.` }
      : { no: isOffer(proposal) ? 'Decline' : 'Reject', didNo: `Rejected the proposal for ${subject}.` };
  if (form === 'go_live') return { ...no, yes: 'Go live', didYes: `${subject} is live.` };
  if (form === 'reapprove') return { ...no, yes: 'Re-approve', didYes: `${subject} is back as it was.` };
  if (kind === 'reflex') return { ...no, yes: 'Approve', didYes: `Approved ${subject}.` };
  if (
    form === 'unreviewed' &&
    kind === 'job' &&
    files.length > 0 &&
    files.every(({ after }) => after === null)
  )
    return {
      no: 'Restore',
      didNo: `Restored ${subject}.`,
      yes: 'Leave removed',
      didYes: `Left ${subject} removed.`,
    };
  if (form === 'unreviewed') return { ...no, yes: 'Keep', didYes: `Kept the change to ${subject}.` };
  return { ...no, yes: 'Approve', didYes: `Approved the change to ${subject}.` };
}
