import { type ReactNode, useState } from 'react';
import type { Outline } from '../../shared/contract/reflexes.ts';
import { Button } from '../ui/controls.tsx';
import { Notice } from '../ui/layout.tsx';

interface Props {
  folder: Outline['folder'];
  onChoose: (cwd: string) => void;
}

/** Asked only where history gives no folder, or one that is not on this machine. */
export function FolderQuestion({ folder: { path, status, suggestions }, onChoose }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  if (status === 'present' || status === 'not_needed') return null;
  const cwd = (typed ?? suggestions[0] ?? '').trim();
  return (
    <Notice tone="warn">
      <div className="stack">
        <span>
          {path
            ? `${path} is not on this machine.`
            : 'History does not say where this ran, and it cannot go live without a folder.'}{' '}
          Where should it run?
        </span>
        <div className="row">
          <input
            className="mono grow"
            aria-label="Folder"
            placeholder="~/work"
            value={typed ?? cwd}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              if (cwd) onChoose(cwd);
            }}
          />
          <Button disabled={!cwd} onClick={() => onChoose(cwd)}>
            Use folder
          </Button>
        </div>
        {suggestions
          .filter((each) => each !== cwd)
          .map((each) => (
            <button key={each} type="button" className="link-button mono" onClick={() => setTyped(each)}>
              {each}
            </button>
          ))}
      </div>
    </Notice>
  );
}
