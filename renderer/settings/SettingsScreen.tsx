import type { ReactNode } from 'react';
import { links } from '../../shared/links.ts';
import { navigate } from '../shell/location.ts';
import { Page } from '../ui/layout.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { GatesSettings } from './GatesSettings.tsx';
import { GeneralSettings } from './GeneralSettings.tsx';
import { GuardSettings } from './GuardSettings.tsx';
import { HistorySettings } from './HistorySettings.tsx';
import { MessagesSettings } from './MessagesSettings.tsx';
import { OutcomesSettings } from './OutcomesSettings.tsx';
import { PeopleSettings } from './PeopleSettings.tsx';
import { PluginSettings } from './PluginSettings.tsx';
import { RoutingSettings } from './RoutingSettings.tsx';
import { SETTINGS_SECTIONS, type SettingsSection } from './sections.ts';
import './settings.css';

const PANELS: Record<SettingsSection, () => ReactNode> = {
  general: GeneralSettings,
  messages: MessagesSettings,
  routing: RoutingSettings,
  plugin: PluginSettings,
  guard: GuardSettings,
  gates: GatesSettings,
  outcomes: OutcomesSettings,
  people: PeopleSettings,
  history: HistorySettings,
};

export default function SettingsScreen({ section }: { section?: string }): ReactNode {
  const current = SETTINGS_SECTIONS.find(({ id }) => id === section)?.id ?? 'general';
  const Panel = PANELS[current];
  return (
    <Page title="Settings" fill>
      <Tabs
        label="Settings sections"
        value={current}
        options={SETTINGS_SECTIONS}
        onChange={(id) => navigate(links.settings(id))}
        page="fill"
      >
        <div className="page-scroll" tabIndex={0}>
          <div className="page-body settings">
            <Panel />
          </div>
        </div>
      </Tabs>
    </Page>
  );
}
