import { app, dialog, type IpcMainEvent, type IpcMainInvokeEvent, ipcMain } from 'electron';
import type { DesktopPreferences } from '../shared/desktop.ts';
import { loginFault, loginObstacle, setAutostart, windowsArgument } from './autostart.ts';
import { CHANNELS } from './channels.ts';
import type { EngineHost } from './engine-host.ts';
import { isOwnPage } from './pages.ts';
import { changePreferences, PreferenceChange } from './preferences.ts';

function fromOwnPage({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return isOwnPage(senderFrame?.url);
}

function handle(channel: string, handler: (input: unknown) => unknown): void {
  ipcMain.handle(channel, (event, input: unknown) => {
    if (!fromOwnPage(event)) throw new Error('Only the desk’s own page may ask this.');
    return handler(input);
  });
}

function startAtLogin(on: boolean, dataDir: string): void {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), `--data=${dataDir}`, '--hidden'];
  if (process.platform === 'linux')
    return setAutostart(app.getPath('appData'), on ? [process.execPath, ...args] : null);
  const obstacle = on && loginObstacle(process.platform, app.isPackaged);
  if (obstacle) throw new Error(obstacle);
  const item = { args: args.map(windowsArgument) };
  app.setLoginItemSettings({ ...item, openAtLogin: on });
  const fault = loginFault(on, app.getLoginItemSettings(item));
  if (fault) throw new Error(fault);
}

/** Answers what the preload script offers the page. */
export function answerPage(engine: EngineHost, dataDir: string, home: () => string | undefined): void {
  ipcMain.on(CHANNELS.connect, (event) => {
    if (!fromOwnPage(event)) return;
    void engine
      .connect()
      .then((port) => event.sender.isDestroyed() || event.sender.postMessage(CHANNELS.port, null, [port]));
  });
  handle(CHANNELS.chooseFolder, async () => {
    const { filePaths } = await dialog.showOpenDialog({
      defaultPath: home() ?? app.getPath('home'),
      properties: ['openDirectory', 'showHiddenFiles'],
    });
    return filePaths[0] ?? null;
  });
  handle(CHANNELS.preferences, (input): DesktopPreferences => {
    const change = PreferenceChange.parse(input);
    if (change.start_at_login !== undefined) startAtLogin(change.start_at_login, dataDir);
    const { start_at_login, silenced } = changePreferences(dataDir, change);
    return { start_at_login, silenced };
  });
}
