import { CircleAlert, CircleCheck, Info, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../shared/reason.ts';
import { Button } from '../ui/controls.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { dismissToast, type Toast, toast, useToasts } from '../ui/toast.ts';

const ICONS = {
  good: <CircleCheck className="good" aria-hidden />,
  bad: <CircleAlert className="bad" aria-hidden />,
  info: <Info className="muted" aria-hidden />,
};

async function undo(shown: Toast): Promise<void> {
  dismissToast(shown.id);
  try {
    await shown.undo?.();
  } catch (error) {
    toast(messageOf(error), { tone: 'bad' });
  }
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  const latest = toasts.findLast((shown) => shown.undo);
  useShortcut('mod+z', 'Undo the last action', () => latest && undo(latest), {
    global: true,
    repeats: false,
  });
  return (
    <section className="toasts" aria-label="Messages" aria-live="polite">
      {toasts.map((shown) => (
        <div key={shown.id} className="toast">
          {ICONS[shown.tone ?? 'good']}
          <span className="grow">{shown.message}</span>
          {shown.undo && (
            <Button shortcut={shown === latest ? 'mod+z' : undefined} onClick={() => void undo(shown)}>
              Undo
            </Button>
          )}
          <Button
            variant="quiet"
            icon={X}
            aria-label="Dismiss"
            data-repeats
            onClick={() => dismissToast(shown.id)}
          />
        </div>
      ))}
    </section>
  );
}
