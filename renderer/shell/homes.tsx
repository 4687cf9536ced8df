import { useMutation } from '@tanstack/react-query';
import { FlaskConical, FolderOpen, House } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Status } from '../../shared/contract/app.ts';
import { links } from '../../shared/links.ts';
import { client, queryClient } from '../api.ts';
import { desktop } from '../transport.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useToasts } from '../ui/toast.ts';
import { navigate } from './location.ts';
import { closeOverlay, openOverlay } from './overlays.ts';

/** Homes never share data, so nothing from the last one stays on screen, not even an offer to undo. */
async function switchHome(path: string): Promise<void> {
  await client.app.openHome({ path });
  closeOverlay();
  useToasts.setState({ toasts: [] });
  navigate(links.overview);
  void queryClient.resetQueries();
}

export function HomeSwitcher({ status }: { status: Status }): ReactNode {
  const open = useMutation({ mutationFn: switchHome });
  const nameOf = ({ name, path }: Status['home']): string =>
    status.homes.filter((home) => home.name === name).length > 1
      ? path.split(/[/\\]/).slice(-2).join('/')
      : name;
  return (
    <div className="sidebar-homes" role="group" aria-label="Homes">
      <div className="sidebar-heading">Homes</div>
      {status.homes.map((home) => (
        <button
          key={home.path}
          type="button"
          className="sidebar-item"
          title={home.path}
          aria-pressed={home.path === status.home.path}
          onClick={() => open.mutate(home.path)}
        >
          {home.sample ? <FlaskConical aria-hidden /> : <House aria-hidden />}
          <span className="grow truncate">{nameOf(home)}</span>
        </button>
      ))}
      <button type="button" className="sidebar-item" onClick={() => openOverlay('choose-home')}>
        <FolderOpen aria-hidden />
        Open a folder…
      </button>
    </div>
  );
}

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
      <Field
        label="Folder"
        hint="The one that holds state.db and skills. The desk writes nothing there until you act."
      >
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
