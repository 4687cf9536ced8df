import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { desktop } from '../transport.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeOverlay } from './overlays.ts';
import { switchHome } from './switch-home.ts';

export function ChooseHome(): ReactNode {
  const [path, setPath] = useState('');
  const open = useMutation({ mutationFn: switchHome, onError: () => {} });
  const browse = async (): Promise<void> => setPath((await desktop?.chooseFolder()) ?? path);
  return (
    <Dialog
      title="Open a Hermes home"
      onClose={closeOverlay}
      error={open.error}
      submit={{
        label: 'Open',
        disabled: path.trim() === '' || open.isPending,
        onSubmit: () => open.mutate(path.trim()),
      }}
    >
      <Field label="Folder" hint="It holds state.db and skills. Nothing is written there until you act.">
        <span className="row">
          <input
            className="grow"
            value={path}
            placeholder="~/.hermes"
            onChange={(event) => setPath(event.target.value)}
          />
          {desktop && <Button onClick={() => void browse()}>Browse…</Button>}
        </span>
      </Field>
    </Dialog>
  );
}
