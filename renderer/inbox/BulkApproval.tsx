import type { ReactNode } from 'react';
import type { Proposal } from '../../shared/proposal.ts';
import { plural } from '../../shared/words.ts';
import { Dialog } from '../ui/Dialog.tsx';

/** The engine decides, and leaves out more: whatever a check flags. */
export const mayBeApprovedInBulk = ({ kind, state, fault }: Proposal): boolean =>
  kind !== 'reflex' && state === 'pending' && !fault;

interface Props {
  chosen: Proposal[];
  busy: boolean;
  onApprove: () => void;
  onClose: () => void;
}

/** Names what approving a selection would write, so that a deletion among many is seen. */
export function BulkApproval({ chosen, busy, onApprove, onClose }: Props): ReactNode {
  const plain = chosen.filter(mayBeApprovedInBulk);
  const left = chosen.length - plain.length;
  return (
    <Dialog
      title={`Approve ${plural(plain.length, 'proposal')}`}
      onClose={onClose}
      submit={{ label: 'Approve', disabled: busy, onSubmit: onApprove }}
    >
      <ul className="plain-list dialog-list" aria-label="Proposals to approve" tabIndex={0}>
        {plain.map(({ id, subject, summary }) => (
          <li key={id} className="truncate">
            <strong>{subject}</strong> <span className="muted">{summary}</span>
          </li>
        ))}
      </ul>
      <p>
        A skill that has no suite is approved unevaluated, and the waiver is recorded. Anything that a check
        flags is left for you to look at.
      </p>
      {left > 0 && (
        <p className="muted">
          Left out: {plural(left, 'other')}. A reflex, or a change that does not apply as it is, is decided on
          its own page.
        </p>
      )}
    </Dialog>
  );
}
