import type { ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron';
import type { DesktopRequest } from '../shared/desktop.ts';
import { links, SCREENS } from '../shared/links.ts';
import { plural } from '../shared/words.ts';

export type Show = (request?: DesktopRequest) => void;

const SEPARATOR: Item = { type: 'separator' };

export function applicationMenu(platform: NodeJS.Platform, show: Show): Item[] {
  const mac = platform === 'darwin';
  const go = (label: string, link: string, accelerator: string): Item => ({
    label,
    accelerator,
    click: () => show({ type: 'navigate', link }),
  });
  // The page handles these keys itself, so that they work in a browser too; the menu only names them.
  const act = (
    label: string,
    action: Extract<DesktopRequest, { type: 'action' }>['action'],
    accelerator?: string,
  ): Item => ({
    label,
    accelerator,
    registerAccelerator: false,
    click: () => show({ type: 'action', action }),
  });
  const settings = go('Settings…', links.settings(), 'CmdOrCtrl+,');
  const open: Item = {
    ...act('Open a Hermes Home…', 'choose-home', 'CmdOrCtrl+O'),
    registerAccelerator: true,
  };
  const appMenu: Item = {
    role: 'appMenu',
    submenu: [
      { role: 'about' },
      SEPARATOR,
      settings,
      SEPARATOR,
      { role: 'services' },
      SEPARATOR,
      { role: 'hide' },
      { role: 'hideOthers' },
      SEPARATOR,
      { role: 'quit' },
    ],
  };
  return [
    ...(mac ? [appMenu] : []),
    {
      label: '&File',
      submenu: mac
        ? [open, SEPARATOR, { role: 'close' }]
        : [open, settings, SEPARATOR, { role: 'close' }, { role: 'quit' }],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        { role: 'reload' },
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
      ],
    },
    {
      label: '&Go',
      submenu: [
        act('Search…', 'palette', 'CmdOrCtrl+K'),
        act('Back', 'back', 'CmdOrCtrl+['),
        act('Forward', 'forward', 'CmdOrCtrl+]'),
        SEPARATOR,
        ...SCREENS.map(({ title, link }, index) => go(title, link, `CmdOrCtrl+${index + 1}`)),
      ],
    },
    { role: 'windowMenu' },
    {
      role: 'help',
      submenu: [act('Keyboard Shortcuts', 'shortcuts'), ...(mac ? [] : [{ role: 'about' } as const])],
    },
  ];
}

/** The menu under a right click, which Electron does not supply. Empty where there is nothing to do. */
export function contextMenu({
  isEditable,
  selectionText,
}: Pick<ContextMenuParams, 'isEditable' | 'selectionText'>): Item[] {
  if (isEditable)
    return [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, SEPARATOR, { role: 'selectAll' }];
  return selectionText ? [{ role: 'copy' }] : [];
}

export interface TrayState {
  home: string;
  waiting: number;
  routing: boolean;
  /** Why routing is not known to work, in a few words. */
  plugin?: string;
}

export function waitingText(waiting: number): string {
  return waiting === 0 ? 'Nothing waits for you' : `${plural(waiting, 'proposal')} waiting`;
}

/** `state` is null while the engine is not running. */
export function trayMenu(state: TrayState | null, show: Show, setRouting: (on: boolean) => void): Item[] {
  const live: Item[] = state
    ? [
        { label: waitingText(state.waiting), click: () => show({ type: 'navigate', link: links.inbox }) },
        {
          label: `Routing (${state.home})${state.routing && state.plugin ? `: ${state.plugin}` : ''}`,
          type: 'checkbox',
          checked: state.routing,
          // The tick is what the operator saw change; `state` may be a moment behind it.
          click: ({ checked }) => setRouting(checked),
        },
      ]
    : [{ label: 'The engine is starting…', enabled: false }];
  return [
    { label: 'Open Reflex Desk', click: () => show() },
    SEPARATOR,
    ...live,
    SEPARATOR,
    { role: 'quit' },
  ];
}
