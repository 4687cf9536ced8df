import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { links } from '../../shared/links.ts';
import { isOffer, type Proposal } from '../../shared/proposal.ts';
import { api, client } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { ReasonDialog } from '../ui/Dialog.tsx';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { noteDecision } from '../ui/settled.ts';
import { useShortcut } from '../ui/shortcuts.ts';
import { toast } from '../ui/toast.ts';
import { followInList } from './filters.ts';
import { type Edits, refreshInbox } from './unsaved.ts';
import { useApproval } from './use-approval.tsx';
import { verbsFor } from './wording.ts';

async function backInList(proposal: Proposal): Promise<void> {
  await refreshInbox();
  followInList(proposal);
}

async function undo(id: string, wasApproved: boolean): Promise<void> {
  const losses = wasApproved ? await client.library.losses({ proposal: id, undo: true }) : [];
  await backInList(await client.inbox.undo({ id }));
  if (losses.length > 0) toast(losses.join(' '), { tone: 'bad' });
  navigate(links.proposal(id));
}

function announce(message: string, takeBack?: () => Promise<void>): void {
  noteDecision();
  toast(message, { undo: takeBack });
  void refreshInbox();
}

export function approved(proposal: Proposal): void {
  announce(
    proposal.effect?.after ?? verbsFor(proposal).didYes,
    isOffer(proposal) ? undefined : () => undo(proposal.id, true),
  );
}

export function whyNotApprovable({ proposal, findings, gate, files, actions }: Review): string | undefined {
  if (proposal.fault) return proposal.fault.detail;
  const blocking = findings.find(({ blocks }) => blocks);
  if (blocking) return blocking.detail;
  if (gate.status === 'failed' || gate.status === 'waiver_forbidden') return gate.detail;
  const unchanged = files.every(({ before, after, note }) => before === after && !note);
  return proposal.form === 'change' && unchanged && actions.length === 0
    ? 'Nothing is changed yet. Edit the text, and save.'
    : undefined;
}

function Waiting({ review, onDecided }: { review: Review; onDecided: () => void }): ReactNode {
  const { proposal, gate } = review;
  const { id, hash: expect, form } = proposal;
  const verbs = verbsFor(proposal, review.files);
  const [rejecting, setRejecting] = useState(false);
  const approval = useApproval(review, () => {
    approved(proposal);
    onDecided();
  });
  const rejectWith = async (reason: string): Promise<void> => {
    await client.inbox.reject({ id, expect, reason });
    announce(verbs.didNo, () => undo(id, false));
    onDecided();
  };
  const discard = useMutation({ mutationFn: () => rejectWith('Discarded by its author.') });
  const merge = useMutation(api.inbox.merge.mutationOptions({ onSuccess: refreshInbox }));
  const isOwn = proposal.origin === 'operator';
  return (
    <>
      <DecisionButton
        keys="r"
        label={isOwn ? 'Discard' : verbs.no}
        busy={discard.isPending}
        run={() => (isOwn ? discard.mutate() : setRejecting(true))}
      />
      {proposal.state === 'stale' ? (
        <DecisionButton
          key="merge"
          keys="m"
          label={form === 'unreviewed' ? 'Show the latest' : 'Merge'}
          variant="primary"
          busy={merge.isPending}
          run={() => merge.mutate({ id })}
        />
      ) : (
        <DecisionButton
          key="approve"
          keys="a"
          label={
            gate.status === 'waiver'
              ? 'Approve unevaluated'
              : gate.status === 'waiver_with_reason'
                ? 'Approve unevaluated…'
                : proposal.backtest_failed
                  ? 'Approve anyway…'
                  : verbs.yes
          }
          variant="primary"
          blocked={whyNotApprovable(review)}
          busy={approval.busy}
          run={approval.run}
        />
      )}
      {rejecting && (
        <ReasonDialog
          title={`${verbs.no}: ${proposal.subject}`}
          confirm={verbs.no}
          danger={verbs.no !== 'Restore'}
          onConfirm={rejectWith}
          onClose={() => setRejecting(false)}
        >
          {form === 'unreviewed' && proposal.kind === 'job' && (
            <p>
              Each job or script goes back to what it was, and Hermes uses that from its next run. Runs that
              were missed are not made up.
            </p>
          )}
          {form === 'unreviewed' && proposal.kind !== 'job' && (
            <p>
              The files go back to exactly what they were. What is there now stays in their history. Open
              conversations keep the text that they have loaded, and a running Hermes keeps its list of skills
              until it is restarted.
            </p>
          )}
        </ReasonDialog>
      )}
      {approval.dialog}
    </>
  );
}

function Unsaved({ edits }: { edits: Edits }): ReactNode {
  // Approve takes this button's place.
  const save = useMutation({ mutationFn: () => edits.save(), onMutate: noteDecision });
  useShortcut('mod+s', 'Save edits', () => save.isPending || save.mutate(), {
    whileTyping: true,
    repeats: false,
  });
  return (
    <>
      <DecisionButton label="Discard edits" run={() => edits.discard()} />
      <Button variant="primary" shortcut="mod+s" disabled={save.isPending} onClick={() => save.mutate()}>
        Save edits
      </Button>
    </>
  );
}

function Decided({ proposal }: { proposal: Proposal }): ReactNode {
  const reopen = useMutation(api.inbox.reopen.mutationOptions({ onSuccess: backInList }));
  const takeBack = useMutation({ mutationFn: () => undo(proposal.id, true) });
  if (proposal.state !== 'approved')
    return (
      <DecisionButton
        keys="o"
        label="Reopen"
        busy={reopen.isPending}
        run={() => reopen.mutate({ id: proposal.id })}
      />
    );
  if (isOffer(proposal) || proposal.reason) return null;
  return <DecisionButton key="undo" label="Undo" busy={takeBack.isPending} run={() => takeBack.mutate()} />;
}

/** What can be done with a proposal now. Unsaved edits come first, so that what is approved is what is on screen. */
export function Actions({
  review,
  edits,
  onDecided,
}: {
  review: Review;
  edits: Edits;
  onDecided: () => void;
}): ReactNode {
  // Other bytes close an open dialog, which would otherwise decide on them unseen.
  const { state, hash } = review.proposal;
  if (state !== 'pending' && state !== 'stale') return <Decided proposal={review.proposal} />;
  return edits.dirty ? (
    <Unsaved edits={edits} />
  ) : (
    <Waiting key={hash} review={review} onDecided={onDecided} />
  );
}
