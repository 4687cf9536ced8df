import { join } from 'node:path';
import { app, BrowserWindow, Menu, nativeTheme, protocol, session } from 'electron';
import { installed } from '../engine/install.ts';
import type { DesktopRequest } from '../shared/desktop.ts';
import { CHANNELS } from './channels.ts';
import { contextMenu } from './menu.ts';
import { PAGE_URL, pageResponse, SCHEME } from './pages.ts';

let current: { window: BrowserWindow; loaded: Promise<void> } | null = null;

/** Must run before the app is ready. */
export function confinePages(): void {
  app.enableSandbox();
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    // The UI moves by its hash alone, which is no navigation. Reloading itself is the one exception.
    contents.on('will-navigate', (event) => event.url === contents.getURL() || event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

export function servePages(): void {
  protocol.handle(SCHEME, (request) => pageResponse(installed.renderer, request.url));
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(allowed(permission)),
  );
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  // The spell checker would download dictionaries, and the desk makes no network request.
  session.defaultSession.setSpellCheckerEnabled(false);
}

function create(): NonNullable<typeof current> {
  const window = new BrowserWindow({
    name: 'main',
    windowStatePersistence: true,
    width: 1320,
    height: 860,
    minWidth: 1024,
    minHeight: 600,
    icon: join(installed.icons, 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16171c' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.on('closed', () => (current = null));
  window.webContents.on(
    'render-process-gone',
    (_event, { reason }) => reason === 'crashed' && window.reload(),
  );
  window.webContents.on('context-menu', (_event, place) => {
    const items = contextMenu(place);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
  // Closing or reloading the window while it loads rejects this, and is no fault to report.
  const loaded = window.loadURL(PAGE_URL).catch((error: { code?: string }) => {
    if (!window.isDestroyed() && error.code !== 'ERR_ABORTED') throw error;
  });
  return { window, loaded };
}

export function openWindow(): BrowserWindow | undefined {
  return current?.window;
}

/** Brings the one window forward, opening it if it is closed, and hands the page a request. */
export async function showWindow(request?: DesktopRequest): Promise<void> {
  const { window, loaded } = (current ??= create());
  if (window.isMinimized()) window.restore();
  window.show();
  await loaded;
  if (request && !window.isDestroyed()) window.webContents.send(CHANNELS.request, request);
}
