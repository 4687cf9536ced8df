import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api.ts';
import { openOverlay } from '../shell/overlays.ts';
import { desktop } from '../transport.ts';
import { Button, Segmented, SettingRow } from '../ui/controls.tsx';
import { Loaded } from '../ui/layout.tsx';
import { type ThemeChoice, useThemeChoice } from '../ui/theme.ts';
import { DesktopSettings } from './DesktopSettings.tsx';

const THEMES: { id: ThemeChoice; label: string }[] = [
  { id: 'system', label: 'System' },
  { id: 'light', label: 'Light' },
  { id: 'dark', label: 'Dark' },
];

export function GeneralSettings(): ReactNode {
  const status = useQuery(api.app.status.queryOptions());
  const { choice } = useThemeChoice();
  return (
    <Loaded query={status}>
      {({ home, data_dir }) => (
        <div>
          <SettingRow title="Hermes home" help={<code>{home.path}</code>}>
            <Button onClick={() => openOverlay('choose-home')}>Open another folder…</Button>
          </SettingRow>
          <SettingRow
            title="What the desk reads"
            help="The history in state.db, skills, staged writes, cron jobs, memory, config.yaml, and of .env only the working folder and time zone. It never writes state.db, writes nothing else until you act, and makes no network request."
          />
          <SettingRow
            title="The desk's folder"
            help={
              <>
                Episodes, versions and the audit log for this home.
                <br />
                <code>{data_dir}</code>
              </>
            }
          />
          <SettingRow title="Appearance">
            <Segmented
              label="Appearance"
              value={choice}
              options={THEMES}
              onChange={(next) => useThemeChoice.setState({ choice: next })}
            />
          </SettingRow>
          <SettingRow title="Keyboard" help="Every screen has shortcuts.">
            <Button shortcut="?" onClick={() => openOverlay('shortcuts')}>
              Show them
            </Button>
          </SettingRow>
          {desktop && <DesktopSettings host={desktop} />}
        </div>
      )}
    </Loaded>
  );
}
