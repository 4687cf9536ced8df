export const SETTINGS_SECTIONS = [
  { id: 'general', label: 'General' },
  { id: 'messages', label: 'Messages' },
  { id: 'routing', label: 'Routing' },
  { id: 'plugin', label: 'Plugin' },
  { id: 'guard', label: 'Guard' },
  { id: 'gates', label: 'Gates' },
  { id: 'outcomes', label: 'Outcomes' },
  { id: 'people', label: 'People' },
  { id: 'history', label: 'History' },
] as const;

export type SettingsSection = (typeof SETTINGS_SECTIONS)[number]['id'];
