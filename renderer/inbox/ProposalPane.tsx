import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { api } from '../api.ts';
import { ApprovalButton } from '../checklist/approval-button.ts';
import { useMovedFiles } from '../reflex-review/MovedFiles.tsx';
import { When } from '../ui/format.tsx';
import { Loaded, Notice } from '../ui/layout.tsx';
import { Actions } from './Actions.tsx';
import { ApproveAndOpen } from './ApproveAndOpen.tsx';
import { EvidencePanel } from './EvidencePanel.tsx';
import { FilesView, type FilePosition } from './FilesView.tsx';
import { StatusBadge } from './ProposalList.tsx';
import { type Edits, useEdits } from './unsaved.ts';

function Standing({ review: { proposal, files } }: { review: Review }): ReactNode {
  if (!isWaiting(proposal)) {
    return (
      <Notice>
        Decided by {proposal.decided_by?.replace(/^operator:/, '')}, <When at={proposal.decided_at} />.{' '}
        {proposal.reason}
        {proposal.waiver && ` Waiver: ${proposal.waiver}`}
      </Notice>
    );
  }
  if (proposal.state === 'stale') {
    const next =
      proposal.form === 'unreviewed'
        ? 'Look at the latest before you decide.'
        : 'Merge the two, then look again.';
    return (
      <Notice tone="warn">
        {proposal.reason} {next}
      </Notice>
    );
  }
  return (
    proposal.fault && (
      <Notice tone="bad">
        {proposal.fault.detail} {files.length > 0 && 'Make the change by hand below, or reject it.'}
      </Notice>
    )
  );
}

function editsNote({ unsaved }: Review, { texts }: Edits): string {
  return Object.entries(texts).every(([path, text]) => unsaved[path] === text)
    ? 'Kept, not yet saved'
    : 'Editing…';
}

interface Props {
  stepper: ReactNode;
  onDecided: () => void;
}

function Reviewing({ review, stepper, onDecided }: Props & { review: Review }): ReactNode {
  const { proposal } = review;
  const edits = useEdits(review);
  const moved = useMovedFiles(review);
  const [place, setPlace] = useState<FilePosition>({});
  return (
    <>
      <div className="inbox-head">
        <div className="grow">
          <div className="row">
            <h2 className="truncate">{proposal.subject}</h2>
            <StatusBadge proposal={proposal} />
          </div>
          <p className="muted small truncate" title={proposal.summary}>
            {edits.dirty ? editsNote(review, edits) : proposal.summary}
          </p>
        </div>
        <Actions review={moved.review} edits={edits} onDecided={onDecided} />
        {stepper}
      </div>
      <Standing review={review} />
      {proposal.effect && <Notice tone="warn">{proposal.effect.before}</Notice>}
      {moved.notice}
      <div className="inbox-body">
        <div className="inbox-files">
          <FilesView review={review} edits={edits} place={place} onPlace={setPlace} />
        </div>
        <ApprovalButton value={<ApproveAndOpen review={moved.review} edits={edits} />}>
          <EvidencePanel review={review} edits={edits} onPlace={setPlace} />
        </ApprovalButton>
      </div>
    </>
  );
}

export function ProposalPane({ id, ...props }: Props & { id: string }): ReactNode {
  const query = useQuery(api.inbox.review.queryOptions({ input: { id } }));
  return (
    <section className="inbox-pane" aria-label="Proposal">
      <Loaded query={query}>{(review) => <Reviewing review={review} {...props} />}</Loaded>
    </section>
  );
}
