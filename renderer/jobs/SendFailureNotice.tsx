import type { ReactNode } from 'react';
import type { SendFailure } from '../../shared/contract/messages.ts';
import { plural } from '../../shared/words.ts';
import { dateTime } from '../ui/format.tsx';
import { Notice } from '../ui/layout.tsx';

export function SendFailureNotice(props: { failure?: SendFailure | null; action?: ReactNode }): ReactNode {
  const { failure, action } = props;
  if (!failure) return null;
  return (
    <Notice tone="bad" action={action}>
      <strong>A message about an incident could not be sent:</strong> {failure.error}
      <div className="muted">
        {plural(failure.tries, 'try', 'tries')} so far. The next: {dateTime(failure.retry_at)}.
      </div>
    </Notice>
  );
}
