import { create } from 'zustand';
import type { ListedCandidate } from '../../shared/candidate.ts';
import { isWaiting, needsYou, type Proposal, type ProposalKind } from '../../shared/proposal.ts';
import { contains } from '../../shared/search.ts';

export const VIEWS = {
  waiting: { label: 'Waiting', holds: needsYou },
  staged: { label: 'Staged by Hermes', holds: (one) => isWaiting(one) && one.staged },
  unreviewed: { label: 'Already live', holds: (one) => isWaiting(one) && one.form === 'unreviewed' },
  stuck: {
    label: 'Stale or not applying',
    holds: (one) => one.state === 'stale' || (isWaiting(one) && one.fault !== null),
  },
  failed: { label: 'Failed their back-test', holds: (one) => one.backtest_failed },
  approved: { label: 'Approved', holds: (one) => one.state === 'approved' },
  rejected: { label: 'Rejected', holds: (one) => one.state === 'rejected' },
  expired: { label: 'Expired', holds: (one) => one.state === 'expired' },
} satisfies Record<string, { label: string; holds: (proposal: Proposal) => boolean }>;

export const KINDS = [
  { id: 'all', label: 'All' },
  { id: 'skill', label: 'Skills' },
  { id: 'reflex', label: 'Reflexes' },
  { id: 'job', label: 'Jobs' },
  { id: 'memory', label: 'Memory' },
] as const;

export interface InboxFilters {
  view: keyof typeof VIEWS;
  kind: ProposalKind | 'all';
  search: string;
}

export const NO_FILTERS: InboxFilters = { view: 'waiting', kind: 'all', search: '' };

/** The kind that a link asks for. */
export function kindIn(query: string): InboxFilters['kind'] | undefined {
  return KINDS.find(({ id }) => id === new URLSearchParams(query).get('kind'))?.id;
}

/** Outside the screen, so that a look at a skill or an episode does not reset them. */
export const useFilters = create<InboxFilters>(() => NO_FILTERS);

/** A proposal that waits again has left the list of decided ones, so the list goes with it. */
export function followInList(proposal: Proposal): void {
  if (!VIEWS[useFilters.getState().view].holds(proposal))
    useFilters.setState({ view: proposal.backtest_failed ? 'failed' : 'waiting' });
}

/** What is doing harm now comes first; what would only save work comes last. */
function urgency(proposal: Proposal): number {
  if (!isWaiting(proposal)) return 0;
  if (proposal.form === 'change') return proposal.origin === 'mined' ? 4 : 3;
  return proposal.form === 'go_live' ? 2 : 1;
}

/** By id, which is also their proposals'. */
export type Candidates = ReadonlyMap<string, ListedCandidate>;

export function filtered(
  proposals: Proposal[],
  { view, kind, search }: InboxFilters,
  candidates?: Candidates,
): Proposal[] {
  const words = search.split(/\s+/);
  const saved = (one: Proposal): number =>
    (isWaiting(one) && candidates?.get(one.id)?.tokens_saved_per_month) || 0;
  const fits = (one: Proposal): boolean => {
    const text = `${one.subject} ${one.skill ?? ''} ${one.summary} ${one.origin} ${one.id}`;
    return words.every((word) => contains(text, word));
  };
  return proposals
    .filter((one) => VIEWS[view].holds(one) && (kind === 'all' || one.kind === kind) && fits(one))
    .sort((a, b) => urgency(a) - urgency(b) || saved(b) - saved(a));
}
