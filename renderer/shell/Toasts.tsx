import { CircleAlert, CircleCheck, Info, X } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { Toaster } from 'sonner';
import { keyLabel, useShortcut } from '../ui/shortcuts.ts';
import { undoToast } from '../ui/toast.ts';

const ICONS = {
  success: <CircleCheck className="good" aria-hidden />,
  error: <CircleAlert className="bad" aria-hidden />,
  info: <Info className="muted" aria-hidden />,
  close: <X aria-hidden />,
};

const STYLE = {
  '--undo-key': `"${keyLabel('mod+z')}"`,
  fontFamily: 'inherit',
} as CSSProperties;

export function Toasts(): ReactNode {
  useShortcut('mod+z', 'Undo the last action', undoToast, { global: true, repeats: false });
  return (
    <Toaster
      containerAriaLabel="Messages"
      position="bottom-left"
      duration={8000}
      expand
      closeButton
      swipeDirections={[]}
      icons={ICONS}
      style={STYLE}
      toastOptions={{
        unstyled: true,
        closeButtonAriaLabel: 'Dismiss',
        classNames: {
          toast: 'toast',
          content: 'grow',
          actionButton: 'button',
          closeButton: 'button button-quiet',
        },
      }}
    />
  );
}
