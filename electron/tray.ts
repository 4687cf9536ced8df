import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { app, dialog, Menu, nativeImage, Tray } from 'electron';
import { installed } from '../engine/install.ts';
import { messageOf } from '../shared/reason.ts';
import { type Show, type TrayState, trayMenu, waitingText } from './menu.ts';
import { openWindow } from './window.ts';

const icon = (name: string): Electron.NativeImage => nativeImage.createFromPath(join(installed.icons, name));

function showBadge(waiting: number, window = openWindow()): void {
  if (process.platform === 'win32')
    window?.setOverlayIcon(waiting > 0 ? icon('badge.png') : null, waitingText(waiting));
  else app.setBadgeCount(waiting);
}

/** Puts the desk in the tray, and returns the function that keeps the tray and the badge current. */
export function createTray(
  show: Show,
  setRouting: (on: boolean) => Promise<void>,
): (state: TrayState | null) => void {
  // macOS tints an image whose name ends in "Template" to suit the menu bar.
  const tray = new Tray(icon(process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png'));
  let shown: TrayState | null = null;

  function draw(state: TrayState | null): void {
    shown = state;
    const waiting = state?.waiting ?? 0;
    tray.setContextMenu(Menu.buildFromTemplate(trayMenu(state, show, switchRouting)));
    tray.setToolTip(`Reflex Desk: ${waitingText(waiting)}`);
    if (process.platform === 'darwin') tray.setTitle(waiting > 0 ? String(waiting) : '');
    showBadge(waiting);
  }

  // A click moves the tick by itself, so a switch that failed must move it back.
  function switchRouting(routing: boolean): void {
    setRouting(routing).then(
      () => draw(shown && { ...shown, routing }),
      (error: unknown) => {
        draw(shown);
        dialog.showErrorBox('Routing was not switched', messageOf(error));
      },
    );
  }

  if (process.platform === 'win32') tray.on('click', () => show());
  // On Windows the badge belongs to a window's taskbar button, and goes with it.
  app.on('browser-window-created', (_event, window) =>
    window.once('ready-to-show', () => showBadge(shown?.waiting ?? 0, window)),
  );
  draw(null);
  // Replacing the menu closes it under the pointer.
  return (state) => {
    if (!isDeepStrictEqual(state, shown)) draw(state);
  };
}
