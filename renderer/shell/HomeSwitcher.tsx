import { useMutation } from '@tanstack/react-query';
import { FlaskConical, FolderOpen, House, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/contract/app.ts';
import { homeLabel, isRoot } from '../../shared/home.ts';
import { Button } from '../ui/controls.tsx';
import './home-switcher.css';
import { openOverlay } from './overlays.ts';
import { closeHome, switchHome } from './switch-home.ts';

export function HomeSwitcher({ status }: { status: Status }): ReactNode {
  const open = useMutation({ mutationFn: switchHome });
  const close = useMutation({ mutationFn: closeHome });
  const several = status.homes.filter(isRoot).length > 1;
  return (
    <div className="sidebar-homes" role="group" aria-label="Homes">
      <div className="sidebar-heading">Homes</div>
      {status.homes.map((home) => (
        <div key={home.path} className="sidebar-home">
          <button
            type="button"
            className="sidebar-item"
            title={home.path}
            aria-pressed={home.path === status.home.path}
            onClick={() => open.mutate(home.path)}
          >
            {home.sample ? <FlaskConical aria-hidden /> : <House aria-hidden />}
            <span className="grow truncate">{homeLabel(home, status.homes)}</span>
          </button>
          {several && isRoot(home) && (
            <Button
              variant="quiet"
              icon={X}
              aria-label={`Take ${homeLabel(home, status.homes)} off the list`}
              onClick={() => close.mutate(home.path)}
            />
          )}
        </div>
      ))}
      <button type="button" className="sidebar-item" onClick={() => openOverlay('choose-home')}>
        <FolderOpen aria-hidden />
        Open a folder…
      </button>
    </div>
  );
}
