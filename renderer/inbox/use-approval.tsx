import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { client } from '../api.ts';
import { ReasonDialog } from '../ui/Dialog.tsx';
import { toast } from '../ui/toast.ts';
import { refreshInbox } from './unsaved.ts';

interface Approval {
  run: () => void;
  busy: boolean;
  /** Asks for a reason, where the approval needs one. */
  dialog: ReactNode;
}

const WORDS = {
  evaluation: { title: 'Approve without an evaluation', confirm: 'Approve unevaluated' },
  backtest: { title: 'Approve in spite of a failed back-test', confirm: 'Approve anyway', danger: true },
};
const FAILED =
  'On your past requests it would have gone wrong too often. The back-test beside the file shows where.';

export function useApproval({ proposal, gate }: Review, onApproved: (approved: Proposal) => void): Approval {
  // Other bytes close the dialog, which would otherwise decide on them unseen.
  const [asking, setAsking] = useState<{ waive: keyof typeof WORDS; hash: string } | null>(null);
  const { id, hash } = proposal;
  const approveWith = async (waiver?: string): Promise<void> =>
    onApproved(await client.inbox.approve({ id, expect: hash, waiver }));
  const approve = useMutation({
    mutationFn: () => approveWith(),
    onError: (error: Error & { data?: { code?: string } }) =>
      error.data?.code === 'backtest_failed'
        ? setAsking({ waive: 'backtest', hash })
        : toast(error.message, { tone: 'bad' }),
    onSettled: refreshInbox,
  });
  return {
    run: () =>
      gate.status === 'waiver_with_reason' ? setAsking({ waive: 'evaluation', hash }) : approve.mutate(),
    busy: approve.isPending,
    dialog: asking?.hash === hash && (
      <ReasonDialog {...WORDS[asking.waive]} onConfirm={approveWith} onClose={() => setAsking(null)}>
        <p>{asking.waive === 'backtest' ? FAILED : gate.detail}</p>
      </ReasonDialog>
    ),
  };
}
