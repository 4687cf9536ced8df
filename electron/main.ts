import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { chosenHome, dataFolder, type LaunchOptions } from '../engine/app/launch.ts';
import { installed } from '../engine/install.ts';
import { messageOf } from '../shared/reason.ts';
import { readArguments } from './arguments.ts';
import { CHANNELS } from './channels.ts';
import { type EngineClient, EngineHost, type EngineReport } from './engine-host.ts';
import { followTrayStatus } from './follow.ts';
import { answerPage } from './ipc.ts';
import { MOVE_DIALOG, settleLocation } from './location.ts';
import { applicationMenu, type Show } from './menu.ts';
import { notify } from './notifications.ts';
import { changePreferences, readPreferences } from './preferences.ts';
import { refusalDialog } from './refusal.ts';
import { createTray } from './tray.ts';
import { confinePages, openWindow, servePages, showWindow } from './window.ts';

const { launch: given, hidden } = readArguments(process.argv, process.cwd());
const dataDir = dataFolder(given);

const showError = (error: unknown): void => dialog.showErrorBox('Reflex Desk', messageOf(error));
const show: Show = (request) => void showWindow(request).catch(showError);
const namesAHome = ({ home, profile, demo }: LaunchOptions): boolean => Boolean(home ?? profile ?? demo);

function firstLaunch(): LaunchOptions {
  const { last_home } = readPreferences(dataDir);
  return namesAHome(given) || !last_home || !existsSync(last_home) ? given : { ...given, home: last_home };
}

function start(): void {
  if (!settleLocation(process.platform, app, () => dialog.showMessageBoxSync(MOVE_DIALOG) === 0))
    return app.quit();
  let launch = firstLaunch();
  let client: EngineClient | undefined;
  const updateTray = createTray(show, async (on) => {
    await client?.routing.setSwitch({ name: 'routing', on });
  });

  async function onRefusal(report: EngineReport): Promise<void> {
    const { detail, ways } = refusalDialog(report, launch);
    const { response } = await dialog.showMessageBox({
      type: 'error',
      message: 'Reflex Desk cannot open this home.',
      detail,
      buttons: ways.map(({ label }) => label),
      cancelId: ways.length - 1,
    });
    const next = ways[response]?.launch;
    if (next) launch = next;
    // Any other code says that the window could not open, and the command would serve the UI instead.
    else app.exit(0);
  }

  async function openAsked(asked: LaunchOptions): Promise<void> {
    await client?.app.openHome({ path: chosenHome({ ...asked, data: dataDir }).path });
  }

  const engine = new EngineHost({
    launch: () => launch,
    onRefusal,
    onExit() {
      updateTray(null);
      openWindow()?.webContents.send(CHANNELS.stopped);
    },
    onStart(started) {
      client = started;
      followTrayStatus(started, (seen) => {
        launch = { data: launch.data, home: seen.home.path };
        if (!seen.home.sample) changePreferences(dataDir, { last_home: seen.home.path });
        updateTray(seen.tray);
        notify(seen, dataDir, show);
      }).catch(() => updateTray(null));
    },
  });

  servePages();
  answerPage(engine, dataDir, () => launch.home);
  // On Linux the panel has no defaults.
  app.setAboutPanelOptions({
    applicationName: app.name,
    applicationVersion: app.getVersion(),
    iconPath: join(installed.icons, 'icon.png'),
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(applicationMenu(process.platform, show)));
  app.on('activate', () => show());
  app.on('before-quit', () => engine.stop());
  app.on('second-instance', (_event, _argv, _cwd, launchOfSecond) => {
    // Chromium reorders a second instance's arguments, parting `--home` from its folder.
    const asked = launchOfSecond as LaunchOptions;
    if (namesAHome(asked)) openAsked(asked).catch(showError);
    show();
  });
  // macOS passes no arguments to a login item.
  const atLogin = hidden || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);
  if (!atLogin) show();
}

// The single-instance lock is per user-data folder, so each `--data` has its own app.
mkdirSync(join(dataDir, 'window'), { recursive: true, mode: 0o700 });
app.setPath('userData', join(dataDir, 'window'));
if (app.requestSingleInstanceLock(JSON.parse(JSON.stringify(given)) as LaunchOptions)) {
  confinePages();
  // Windows shows notifications only for an id that it knows: the installer's, or the executable's path.
  if (process.platform === 'win32')
    app.setAppUserModelId(app.isPackaged ? 'app.reflexdesk.desktop' : process.execPath);
  // Closing the window leaves the desk watching from the tray.
  app.on('window-all-closed', () => {});
  // Awaiting this at the top level of a module would hang Electron.
  app.whenReady().then(start).catch(showError);
} else {
  app.quit();
}
