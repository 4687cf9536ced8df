/** What the desktop host asks of the page: go to a link, or do what a menu item names. */
export type DesktopRequest =
  | { type: 'navigate'; link: string }
  | { type: 'action'; action: 'palette' | 'shortcuts' | 'back' | 'forward' | 'choose-home' };

export interface DesktopPreferences {
  start_at_login: boolean;
  /** The kinds of notification that the operator has turned off. */
  silenced: string[];
}

/** All that the preload script gives the page, as `window.desktop`. A browser has none. */
export interface Desktop {
  /** Asks for a port to the engine, which arrives as a window message with this data: `ENGINE_PORT`. */
  connect(): void;
  chooseFolder(): Promise<string | null>;
  preferences(change: Partial<DesktopPreferences>): Promise<DesktopPreferences>;
  onRequest(listener: (request: DesktopRequest) => void): () => void;
}

export const ENGINE_PORT = 'reflex-desk:engine-port';

/** The window message that says the engine has died, since not every Chromium reports a port's closing. */
export const ENGINE_STOPPED = 'reflex-desk:engine-stopped';

/** The kinds of notification, each of which can be silenced. */
export const NOTIFICATION_KINDS = {
  incident: 'Incidents that opened',
  incident_ended: 'Incidents that ended',
  proposal: 'New proposals',
  expiry: 'Proposals near expiry',
  drift: 'Drift and misjudged outcomes',
  rejected: 'Proposals that the desk rejected',
  expired: 'Proposals that expired',
  suspended: 'Reflexes that the desk suspended',
  rolled_back: 'Rollbacks that the desk made',
  other: 'Other alerts',
} as const;
export type NotificationKind = keyof typeof NOTIFICATION_KINDS;
