import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type Desktop, type DesktopPreferences, NOTIFICATION_KINDS } from '../../shared/desktop.ts';
import { SettingRow, Switch } from '../ui/controls.tsx';

export function DesktopSettings({ host }: { host: Desktop }): ReactNode {
  const { data, refetch } = useQuery({ queryKey: ['desktop'], queryFn: () => host.preferences({}) });
  const { mutate } = useMutation({
    mutationFn: (change: Partial<DesktopPreferences>) => host.preferences(change),
    onSettled: () => refetch(),
  });
  if (!data) return null;
  const hear = (kind: string, on: boolean): void =>
    mutate({ silenced: on ? data.silenced.filter((other) => other !== kind) : [...data.silenced, kind] });
  return (
    <>
      <SettingRow
        title="Start at login"
        help="In the tray, so that every change to a skill gets its own version."
      >
        <Switch
          label="Start at login"
          checked={data.start_at_login}
          onChange={(on) => mutate({ start_at_login: on })}
        />
      </SettingRow>
      <SettingRow title="Notifications" help="Shown only while the window is not in front.">
        <div className="notification-kinds">
          {Object.entries(NOTIFICATION_KINDS).map(([kind, label]) => (
            <label key={kind} className="row">
              <input
                type="checkbox"
                checked={!data.silenced.includes(kind)}
                onChange={(event) => hear(kind, event.target.checked)}
              />
              {label}
            </label>
          ))}
        </div>
      </SettingRow>
    </>
  );
}
