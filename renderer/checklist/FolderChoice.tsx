import { type ReactNode, useState } from 'react';
import { Button } from '../ui/controls.tsx';

interface Props {
  suggestions: string[];
  onChoose: (cwd: string) => void;
}

/** No form of its own, since it also stands inside the dry-run's. */
export function FolderChoice({ suggestions, onChoose }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const cwd = (typed ?? suggestions[0] ?? '').trim();
  return (
    <>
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
          <div key={each}>
            <button type="button" className="link-button mono" onClick={() => setTyped(each)}>
              {each}
            </button>
          </div>
        ))}
    </>
  );
}
