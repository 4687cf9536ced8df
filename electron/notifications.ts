import { Notification } from 'electron';
import type { TrayStatus } from './follow.ts';
import type { Show } from './menu.ts';
import { noticesFor, toldAfter } from './news.ts';
import { changePreferences, readPreferences } from './preferences.ts';
import { openWindow } from './window.ts';

// A notification that is garbage-collected no longer reports its click.
const shown: Notification[] = [];
const KEPT = 50;

/** Tells what is new in a home. What was announced is remembered across restarts; what is on screen is not announced. */
export function notify({ home, news }: TrayStatus, dataDir: string, show: Show): void {
  const { silenced, told } = readPreferences(dataDir);
  const quiet = home.sample || openWindow()?.isFocused() || !Notification.isSupported();
  for (const { title, body, link } of quiet ? [] : noticesFor(news, new Set(told[home.path]), silenced)) {
    const notification = new Notification({ title, body });
    notification.on('click', () => show({ type: 'navigate', link }));
    notification.show();
    shown.unshift(notification);
  }
  shown.splice(KEPT);
  changePreferences(dataDir, { told: { ...told, [home.path]: toldAfter(news, told[home.path] ?? []) } });
}
