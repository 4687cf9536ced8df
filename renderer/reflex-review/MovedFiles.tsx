import { type ReactNode, useState } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { Button } from '../ui/controls.tsx';
import { Notice } from '../ui/layout.tsx';

interface Moved {
  /** With approval held back until the operator has acknowledged the change. */
  review: Review;
  notice: ReactNode;
}

/** The page follows the disk, so a script could change unseen between being read and being approved. */
export function useMovedFiles(review: Review): Moved {
  const text = review.files[0]?.after;
  // A decided proposal binds nothing, so one that is reopened starts afresh.
  const now = { id: review.proposal.id, waiting: isWaiting(review.proposal), text, bound: review.bound };
  const [seen, setSeen] = useState(now);
  const same = seen.id === now.id && seen.waiting === now.waiting && seen.text === text;
  if (!same) setSeen(now);
  const moved = Object.keys({ ...seen.bound, ...now.bound }).filter(
    (name) => seen.bound[name] !== now.bound[name],
  );
  if (!same || moved.length === 0 || review.proposal.state !== 'pending') return { review, notice: null };
  const detail = `${moved.join(', ')} changed while this was open, and approving the reflex approves that too.`;
  return {
    review: { ...review, findings: [{ check: 'reflex', blocks: true, detail }, ...review.findings] },
    notice: (
      <Notice tone="warn">
        <div className="row">
          <span className="grow">{detail}</span>
          <Button onClick={() => setSeen(now)}>I have read it</Button>
        </div>
      </Notice>
    ),
  };
}
