import { join } from 'node:path';
import { app, Menu, nativeImage, Tray } from 'electron';
import { installed } from '../engine/install.ts';
import { type Show, type TrayState, trayMenu, waitingText } from './menu.ts';
import { openWindow } from './window.ts';

const icon = (name: string): Electron.NativeImage => nativeImage.createFromPath(join(installed.icons, name));

/** Puts the desk in the tray, and returns the function that keeps the tray and the badge current. */
export function createTray(show: Show, setRouting: (on: boolean) => void): (state: TrayState | null) => void {
  // macOS tints an image whose name ends in "Template" to suit the menu bar.
  const tray = new Tray(icon(process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png'));
  if (process.platform === 'win32') tray.on('click', () => show());
  let shown = '';
  return (state) => {
    const waiting = state?.waiting ?? 0;
    if (process.platform === 'win32')
      openWindow()?.setOverlayIcon(waiting > 0 ? icon('badge.png') : null, waitingText(waiting));
    else app.setBadgeCount(waiting);
    // Replacing the menu closes it under the pointer.
    if (JSON.stringify(state) === shown) return;
    shown = JSON.stringify(state);
    tray.setContextMenu(Menu.buildFromTemplate(trayMenu(state, show, setRouting)));
    tray.setToolTip(`Reflex Desk: ${waitingText(waiting)}`);
    if (process.platform === 'darwin') tray.setTitle(waiting > 0 ? String(waiting) : '');
  };
}
