import type { ProposalState } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';

export type ProposalAction = 'approve' | 'reject' | 'expire' | 'go_stale' | 'edit' | 'reopen' | 'undo';

const MOVES: Record<ProposalState, Partial<Record<ProposalAction, ProposalState>>> = {
  pending: { approve: 'approved', reject: 'rejected', expire: 'expired', go_stale: 'stale', edit: 'pending' },
  stale: { reject: 'rejected', expire: 'expired', edit: 'pending', reopen: 'pending' },
  rejected: { edit: 'pending', reopen: 'pending' },
  expired: { edit: 'pending', reopen: 'pending' },
  approved: { undo: 'pending' },
};

const WHY_NOT: Record<ProposalState, string> = {
  pending: 'is already pending.',
  stale: 'is stale: what it changes has changed since. Merge it with the current version, and look again.',
  rejected: 'was rejected. Reopen it first.',
  expired: 'has expired. Reopen it first.',
  approved: 'is already approved.',
};

export function stateAfter(
  proposal: { id: string; state: ProposalState },
  move: ProposalAction,
): ProposalState {
  const next = MOVES[proposal.state][move];
  if (!next) throw new Refusal(proposal.state, `Proposal ${proposal.id} ${WHY_NOT[proposal.state]}`);
  return next;
}
