import { useMutation } from '@tanstack/react-query';
import { FlaskConical, FolderOpen, House } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/contract/app.ts';
import { openOverlay } from './overlays.ts';
import { switchHome } from './switch-home.ts';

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
