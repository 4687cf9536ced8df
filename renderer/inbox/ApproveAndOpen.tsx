import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { links } from '../../shared/links.ts';
import { navigate } from '../shell/location.ts';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { approved, whyNotApprovable } from './Actions.tsx';
import type { Edits } from './unsaved.ts';
import { useApproval } from './use-approval.tsx';

/** The checklist's approval. It goes on to the reflex's page, where the key goes on to the next proposal. */
export function ApproveAndOpen({ review, edits }: { review: Review; edits: Edits }): ReactNode {
  const { proposal } = review;
  const save = useMutation({ mutationFn: () => edits.save() });
  const approval = useApproval(review, ({ subject }) => {
    approved(proposal);
    navigate(links.reflex(subject));
  });
  if (edits.dirty)
    return <DecisionButton key="save" label="Save first" busy={save.isPending} run={() => save.mutate()} />;
  const blocked = proposal.state === 'stale' ? 'Merge it first.' : whyNotApprovable(review);
  return (
    <>
      <DecisionButton label="Approve and go on" blocked={blocked} busy={approval.busy} run={approval.run} />
      {approval.dialog}
    </>
  );
}
