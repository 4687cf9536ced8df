import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { app, dialog, Menu, nativeImage, Tray } from 'electron';
import { installed } from '../engine/install.ts';
import { messageOf } from '../shared/reason.ts';
import { type Show, type TrayLook, trayLook, type TrayState, trayMenu } from './menu.ts';
import { openWindow } from './window.ts';

const icon = (name: string): Electron.NativeImage => nativeImage.createFromPath(join(installed.icons, name));

function showBadge({ badge, tooltip }: TrayLook, window = openWindow()): void {
  if (process.platform === 'win32') window?.setOverlayIcon(badge > 0 ? icon('badge.png') : null, tooltip);
  else app.setBadgeCount(badge);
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
    const look = trayLook(state);
    tray.setContextMenu(Menu.buildFromTemplate(trayMenu(state, show, switchRouting)));
    tray.setToolTip(`Reflex Desk: ${look.tooltip}`);
    if (process.platform === 'darwin') tray.setTitle(look.title);
    else tray.setImage(icon(look.alarmed ? 'tray-incident.png' : 'tray.png'));
    showBadge(look);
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
    window.once('ready-to-show', () => showBadge(trayLook(shown), window)),
  );
  draw(null);
  // Replacing the menu closes it under the pointer.
  return (state) => {
    if (!isDeepStrictEqual(state, shown)) draw(state);
  };
}
