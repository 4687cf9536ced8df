import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { links } from '../../shared/links.ts';
import { isWaiting, type Proposal } from '../../shared/proposal.ts';
import { plural } from '../../shared/words.ts';
import { client } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { ReasonDialog } from '../ui/Dialog.tsx';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { noteDecision } from '../ui/settled.ts';
import { toast } from '../ui/toast.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { BulkApproval, mayBeApprovedInBulk } from './BulkApproval.tsx';
import { StatusBadge } from './ProposalList.tsx';
import { refreshInbox } from './unsaved.ts';

type Decision = Parameters<typeof client.inbox.decideMany>[0]['decision'];

const DONE = { approve: 'Approved', reject: 'Rejected', reopen: 'Reopened' };

/** Latest first, since a later approval may rest on an earlier one. */
async function undoAll(ids: string[]): Promise<void> {
  for (const id of ids.toReversed()) await client.inbox.undo({ id });
  toast(`${plural(ids.length, 'proposal waits', 'proposals wait')} again.`);
}

interface Props {
  chosen: Proposal[];
  onChoose: (ids: string[]) => void;
  onEmptied: () => void;
}

export function BulkPane({ chosen, onChoose, onEmptied }: Props): ReactNode {
  // What the dialog counts is what is decided, whatever arrives or changes while it is open.
  const [asking, setAsking] = useState<{ action: 'approve' | 'reject'; about: Proposal[] } | null>(null);
  const [refusals, setRefusals] = useState<Record<string, string>>({});
  const decide = async (decision: Decision, about: Proposal[]): Promise<void> => {
    const { done, refused } = await client.inbox.decideMany({
      items: about.map(({ id, hash }) => ({ id, expect: hash })),
      decision,
    });
    const left = refused.length > 0 ? ` ${refused.length} left for a look.` : '';
    const undoable = done.length > 0 && decision.action !== 'reopen';
    toast(`${DONE[decision.action]} ${plural(done.length, 'proposal')}.${left}`, {
      undo: undoable ? () => undoAll(done) : undefined,
    });
    await refreshInbox();
    noteDecision();
    setAsking(null);
    setRefusals(Object.fromEntries(refused.map(({ id, message }) => [id, message])));
    onChoose(refused.map(({ id }) => id));
    if (refused.length === 0) onEmptied();
  };
  const run = useMutation({ mutationFn: (decision: Decision) => decide(decision, asking?.about ?? chosen) });
  const title = plural(asking?.about.length ?? 0, 'proposal');
  const live = asking?.about.filter(({ form }) => form === 'unreviewed').length ?? 0;
  return (
    <section className="inbox-pane" aria-label="Selection">
      <div className="inbox-head">
        <h2 className="grow">{chosen.length} selected</h2>
        <Button variant="quiet" shortcut="escape" onClick={() => onChoose([])}>
          Clear
        </Button>
        {chosen.some(isWaiting) && (
          <>
            <DecisionButton
              keys="r"
              label="Reject all"
              run={() => setAsking({ action: 'reject', about: chosen })}
            />
            <DecisionButton
              keys="a"
              label="Approve all"
              variant="primary"
              blocked={
                chosen.some(mayBeApprovedInBulk) ? undefined : 'Each of these is decided on its own page.'
              }
              run={() => setAsking({ action: 'approve', about: chosen })}
            />
          </>
        )}
        {chosen.some(({ state }) => state === 'rejected' || state === 'expired') && (
          <DecisionButton
            keys="o"
            label="Reopen all"
            busy={run.isPending}
            run={() => run.mutate({ action: 'reopen' })}
          />
        )}
      </div>
      <VirtualList label="Selected proposals" items={chosen} itemKey={({ id }) => id} rowHeight={54}>
        {(proposal) => (
          <Link href={links.proposal(proposal.id)} className="list-row" onClick={() => onChoose([])}>
            <span className="row">
              <strong className="truncate grow">{proposal.subject}</strong>
              <StatusBadge proposal={proposal} />
            </span>
            <span
              className={`small truncate ${refusals[proposal.id] ? 'warn' : 'muted'}`}
              title={refusals[proposal.id]}
            >
              {refusals[proposal.id] ?? proposal.summary}
            </span>
          </Link>
        )}
      </VirtualList>
      {asking?.action === 'approve' && (
        <BulkApproval
          chosen={asking.about}
          busy={run.isPending}
          onApprove={() => run.mutate({ action: 'approve' })}
          onClose={() => setAsking(null)}
        />
      )}
      {asking?.action === 'reject' && (
        <ReasonDialog
          title={`Reject ${title}`}
          confirm="Reject"
          danger
          onConfirm={(reason) => decide({ action: 'reject', reason }, asking.about)}
          onClose={() => setAsking(null)}
        >
          {live > 0 && <p>This reverts {plural(live, 'change')} that went live without review.</p>}
        </ReasonDialog>
      )}
    </section>
  );
}
