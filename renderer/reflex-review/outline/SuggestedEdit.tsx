import type { ReactNode } from 'react';
import type { FileEdit } from '../../../shared/contract/reflexes.ts';
import { useQuickEdit } from './context.ts';

/** An edit, or several as one, a click away; nothing where the reflex cannot be changed. */
export function SuggestedEdit({
  edit,
  children,
}: {
  edit: FileEdit | FileEdit[];
  children: ReactNode;
}): ReactNode {
  const apply = useQuickEdit();
  return (
    apply && (
      <button type="button" className="link-button" onClick={() => apply(...[edit].flat())}>
        {children}
      </button>
    )
  );
}
