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
  /** The open ones. */
  incidents: { label: string; link: string }[];
  routing: boolean;
  /** Why routing is not known to work, in a few words. */
  plugin?: string;
}

const MOST_INCIDENTS = 5;
const LONGEST_LABEL = 80;

const waitingText = (waiting: number): string =>
  waiting === 0 ? 'No proposal waits for you' : `${plural(waiting, 'proposal')} waiting`;

const incidentsText = (open: number): string =>
  open === 0 ? 'No open incident' : plural(open, 'open incident');

export interface TrayLook {
  tooltip: string;
  /** Beside the icon, on macOS. */
  title: string;
  badge: number;
  /** The icon bears a mark. */
  alarmed: boolean;
}

export function trayLook(state: TrayState | null): TrayLook {
  if (!state) return { tooltip: 'The engine is starting…', title: '', badge: 0, alarmed: false };
  const {
    waiting,
    incidents: { length: open },
  } = state;
  return {
    tooltip: `${incidentsText(open)}. ${waitingText(waiting)}.`,
    title: [open > 0 && `⚠ ${open}`, waiting > 0 && waiting].filter(Boolean).join(' · '),
    badge: open + waiting,
    alarmed: open > 0,
  };
}

function incidentItems({ incidents }: TrayState, show: Show): Item[] {
  const go = (label: string, link: string): Item => ({
    label,
    click: () => show({ type: 'navigate', link }),
  });
  // In a menu, one ampersand marks the access key.
  const plain = (label: string): string =>
    label.replace(/\s+/g, ' ').slice(0, LONGEST_LABEL).replaceAll('&', '&&');
  return [
    go(incidentsText(incidents.length), links.jobs),
    ...incidents.slice(0, MOST_INCIDENTS).map(({ label, link }) => go(`⚠ ${plain(label)}`, link)),
  ];
}

/** `state` is null while the engine is not running. */
export function trayMenu(state: TrayState | null, show: Show, setRouting: (on: boolean) => void): Item[] {
  const live: Item[] = state
    ? [
        ...incidentItems(state, show),
        SEPARATOR,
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
