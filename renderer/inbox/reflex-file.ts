import type { ProposalFile, Review } from '../../shared/contract/inbox.ts';

/** The reflex file that a proposal would write, if it holds one. */
export function reflexFileOf({
  proposal,
  files,
}: Pick<Review, 'proposal' | 'files'>): ProposalFile | undefined {
  return files.find(
    ({ path, after }) => proposal.kind === 'reflex' && after !== null && /^reflexes\/.*\.ya?ml$/.test(path),
  );
}
