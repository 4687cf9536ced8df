import type { ReactNode } from 'react';
import { Button } from './controls.tsx';
import { useShortcut } from './shortcuts.ts';
import { toast } from './toast.ts';

interface Props {
  keys: string;
  label: string;
  variant?: 'primary' | 'danger';
  /** Why it cannot be done now. */
  blocked?: string;
  busy?: boolean;
  run: () => unknown;
}

/** A button and its key. The key says why when the button is off. */
export function KeyButton({ keys, label, variant, blocked, busy, run }: Props): ReactNode {
  const press = (): unknown => (blocked ? toast(blocked, { tone: 'bad' }) : busy || run());
  useShortcut(keys, label, press, { repeats: false, whileTyping: keys.startsWith('mod+') });
  return (
    <Button variant={variant} shortcut={keys} title={blocked} disabled={!!blocked || busy} onClick={run}>
      {label}
    </Button>
  );
}
