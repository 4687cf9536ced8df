import type { ReactNode } from 'react';
import type { Outline } from '../../shared/contract/reflexes.ts';
import { FolderChoice } from '../checklist/FolderChoice.tsx';
import { Notice } from '../ui/layout.tsx';

interface Props {
  folder: Outline['folder'];
  onChoose: (cwd: string) => void;
}

/** Asked in a dry-run, where history gives no folder, or one that is not on this machine. */
export function FolderQuestion({ folder: { path, status, suggestions }, onChoose }: Props): ReactNode {
  if (status === 'present' || status === 'not_needed') return null;
  return (
    <Notice tone="warn">
      <div className="stack">
        <span>
          {path ? `${path} is not on this machine.` : 'History does not say where this ran.'} Where should it
          run?
        </span>
        <FolderChoice suggestions={suggestions} onChoose={onChoose} />
      </div>
    </Notice>
  );
}
