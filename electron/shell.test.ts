import { mkdirSync, readFileSync, existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchHome } from '../e2e/support/homes.ts';
import { readArguments } from './arguments.ts';
import { loginFault, loginObstacle, setAutostart, windowsArgument } from './autostart.ts';
import { settleLocation } from './location.ts';
import { applicationMenu, contextMenu, trayLook, trayMenu } from './menu.ts';
import { isOwnPage, pageResponse } from './pages.ts';
import { changePreferences, readPreferences } from './preferences.ts';

function folder() {
  const scratch = scratchHome();
  onTestFinished(scratch.remove);
  return scratch.root;
}

test("the desk's flags are read from among Chromium's, with folders taken from where it was started", () => {
  const argv = [
    '/app',
    '--allow-file-access-from-files',
    '.',
    '--home=my home',
    '--profile',
    'work',
    '--hidden',
  ];
  expect(readArguments(argv, '/start')).toEqual({
    launch: { home: resolve('/start/my home'), profile: 'work', data: undefined, demo: false },
    hidden: true,
  });
});

describe('the window', () => {
  test('gets the built files, under a strict policy', async () => {
    const root = folder();
    mkdirSync(join(root, 'assets'));
    writeFileSync(join(root, 'index.html'), '<p>');
    writeFileSync(join(root, 'assets', 'a-1.js'), 'x');
    const page = await pageResponse(root, 'app://desk/#/skills');
    expect(await page.text()).toBe('<p>');
    expect(page.headers.get('Content-Security-Policy')).toContain("script-src 'self';");
    expect((await pageResponse(root, 'app://desk/assets/a-1.js')).headers.get('Content-Type')).toBe(
      'text/javascript',
    );
  });

  test.each([
    'app://desk/work/notes/todo.md',
    'app://desk/assets/../work/notes/todo.md',
    'app://desk/assets/..%2Fwork',
    'app://other/',
    'app://desk/assets/missing.js',
  ])('is refused %s', async (url) => expect((await pageResponse(folder(), url)).status).toBe(404));

  test('alone may talk to the main process', () => {
    expect(['app://desk/', 'app://desk/#/inbox'].map(isOwnPage)).toEqual([true, true]);
    expect([undefined, 'app://desk.other/', 'app://desk/assets/a.js', 'about:blank'].some(isOwnPage)).toBe(
      false,
    );
  });
});

describe('menus', () => {
  const items = (menu) => menu.flatMap((item) => [item, ...items(item.submenu ?? [])]);

  test.each(['darwin', 'win32', 'linux'])(
    'on %s have Quit, Settings and each screen, and no key twice',
    (platform) => {
      const show = vi.fn();
      const all = items(applicationMenu(platform, show));
      const keys = all.map((item) => item.accelerator).filter(Boolean);
      expect(new Set(keys).size).toBe(keys.length);
      expect(all.filter((item) => item.role === 'quit' || item.label === 'Settings…')).toHaveLength(2);
      all.find((item) => item.label === 'Inbox').click();
      expect(show).toHaveBeenCalledWith({ type: 'navigate', link: '/inbox' });
    },
  );

  test('the tray counts what waits and flips routing', () => {
    const setRouting = vi.fn();
    const menu = trayMenu({ home: 'work', waiting: 3, incidents: [], routing: true }, vi.fn(), setRouting);
    expect(menu.map((item) => item.label)).toContain('3 proposals waiting');
    items(menu)
      .find((item) => item.type === 'checkbox')
      .click({ checked: false });
    expect(setRouting).toHaveBeenCalledWith(false);
  });

  test('the tray names open incidents, opens them, and bears a mark for as long as there is one', () => {
    const show = vi.fn();
    const incidents = [{ label: 'R&D backup: script fails', link: '/jobs/a' }];
    const state = { home: 'work', waiting: 2, incidents, routing: false };
    items(trayMenu(state, show, vi.fn()))
      .find(({ label }) => label === '⚠ R&&D backup: script fails')
      .click();
    expect(show).toHaveBeenCalledWith({ type: 'navigate', link: '/jobs/a' });
    expect(trayLook(state)).toEqual({
      tooltip: '1 open incident. 2 proposals waiting.',
      title: '⚠ 1 · 2',
      badge: 3,
      alarmed: true,
    });
    expect(trayLook({ ...state, waiting: 0, incidents: [] })).toMatchObject({ title: '', alarmed: false });
  });

  test('a right click offers Paste in a field, Copy on a selection, and nothing elsewhere', () => {
    const roles = (isEditable, selectionText) =>
      contextMenu({ isEditable, selectionText }).map((item) => item.role);
    expect(roles(true, '')).toContain('paste');
    expect(roles(false, 'deploy-site')).toEqual(['copy']);
    expect(roles(false, '')).toEqual([]);
  });

  test('the tray offers no switch while the engine is down', () => {
    expect(trayMenu(null, vi.fn(), vi.fn()).some((item) => item.type === 'checkbox')).toBe(false);
  });
});

test('preferences keep what a newer release stored, and a damaged file gives the defaults', () => {
  const root = folder();
  writeFileSync(join(root, 'desktop.json'), '{"later": 1}');
  changePreferences(root, { silenced: ['drift'] });
  expect(readPreferences(root)).toMatchObject({ later: 1, silenced: ['drift'], start_at_login: false });
  writeFileSync(join(root, 'desktop.json'), '{');
  expect(readPreferences(root).silenced).toEqual([]);
});

test('starting at login on Linux writes a desktop entry with its path quoted, and removes it again', () => {
  const root = folder();
  const file = join(root, 'autostart', 'reflex-desk.desktop');
  setAutostart(root, ['/opt/My $Desk 100%/app', '--hidden']);
  expect(readFileSync(file, 'utf8')).toContain('Exec="/opt/My \\\\$Desk 100%%/app" "--hidden"');
  setAutostart(root, null);
  expect(existsSync(file)).toBe(false);
});

test('starting at login on Windows keeps a folder with spaces, or a whole drive, as one argument', () => {
  expect(['--data=C:\\My Desk', '--data=D:\\'].map(windowsArgument)).toEqual([
    '"--data=C:\\My Desk"',
    '"--data=D:\\\\"',
  ]);
});

test('start at login is refused from a checkout on macOS, and believed only once it reads back', () => {
  expect(loginObstacle('darwin', false)).toMatch(/installed app/);
  expect([loginObstacle('darwin', true), loginObstacle('win32', false)]).toEqual([null, null]);
  expect(loginFault(true, { openAtLogin: true, status: 'enabled' })).toBeNull();
  expect(loginFault(true, { openAtLogin: false, status: 'requires-approval' })).toMatch(/Login Items/);
  expect(loginFault(true, { openAtLogin: false, status: 'not-found' })).toMatch(/Add Reflex Desk/);
  expect(loginFault(false, { openAtLogin: true })).toMatch(/Remove Reflex Desk/);
});

test.each([
  ['darwin', true, false, true, { starts: false, moved: true }],
  ['darwin', true, false, false, { starts: false, moved: false }],
  ['darwin', true, true, true, { starts: true, moved: false }],
  ['darwin', false, false, true, { starts: true, moved: false }],
  ['linux', true, false, true, { starts: true, moved: false }],
] as const)(
  'on %s, packaged %s, in Applications %s, agreeing %s: %j',
  (platform, isPackaged, inPlace, agrees, expected) => {
    let moved = false;
    const app = {
      isPackaged,
      isInApplicationsFolder: () => inPlace,
      moveToApplicationsFolder: () => (moved = true),
    };
    const starts = settleLocation(platform, app, () => agrees);
    expect({ starts, moved }).toEqual(expected);
  },
);
