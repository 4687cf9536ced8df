import { useQuery } from '@tanstack/react-query';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api.ts';
import { desktop } from '../transport.ts';
import { useShortcut } from '../ui/shortcuts.ts';
import '../ui/theme.ts';
import { Banners, ProblemsDialog } from './Banners.tsx';
import { ChooseHome } from './ChooseHome.tsx';
import { navigate } from './location.ts';
import { type Overlay, openOverlay, useOverlay } from './overlays.ts';
import { Palette } from './Palette.tsx';
import { Screens } from './Screens.tsx';
import { ShortcutSheet } from './ShortcutSheet.tsx';
import { Sidebar } from './Sidebar.tsx';
import './shell.css';
import { Toasts } from './Toasts.tsx';

const OVERLAYS: Record<Overlay, () => ReactNode> = {
  palette: Palette,
  shortcuts: ShortcutSheet,
  'choose-home': ChooseHome,
  problems: ProblemsDialog,
};

function useDesktopRequests(): void {
  useEffect(
    () =>
      desktop?.onRequest((request) => {
        if (request.type === 'navigate') navigate(request.link);
        else if (request.action === 'back' || request.action === 'forward') history[request.action]();
        else openOverlay(request.action);
      }),
    [],
  );
}

/** On a new page, Tab starts in the page, not at the top of the sidebar. */
function useFocusOnArrival(): RefObject<HTMLElement | null> {
  const main = useRef<HTMLElement>(null);
  const [path] = useLocation();
  useEffect(() => {
    if (document.activeElement?.matches('body, .sidebar *')) main.current?.focus();
  }, [path]);
  return main;
}

export function App(): ReactNode {
  const main = useFocusOnArrival();
  const { data: status } = useQuery(api.app.status.queryOptions());
  const { open } = useOverlay();
  const Open = open && OVERLAYS[open];
  useDesktopRequests();
  useShortcut('mod+k', 'Search and go anywhere', () => openOverlay('palette'), {
    global: true,
    whileTyping: true,
  });
  useShortcut('?', 'Show shortcuts', () => openOverlay('shortcuts'), { global: true });
  useShortcut('mod+[', 'Back', () => history.back(), { global: true });
  useShortcut('mod+]', 'Forward', () => history.forward(), { global: true });
  return (
    <div className="app">
      <Sidebar status={status} />
      <main ref={main} tabIndex={-1}>
        <Banners status={status} />
        {status && <Screens key={status.home.path} />}
      </main>
      <Toasts />
      {Open && <Open />}
    </div>
  );
}
