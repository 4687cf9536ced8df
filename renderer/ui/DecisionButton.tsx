import type { ComponentProps, ReactNode } from 'react';
import { Button } from './controls.tsx';
import { noteDecision, useSettled } from './settled.ts';
import { useHeldKey, useShortcut } from './shortcuts.ts';
import { toast } from './toast.ts';

interface Props extends Pick<ComponentProps<typeof Button>, 'variant' | 'icon' | 'title' | 'aria-pressed'> {
  keys?: string;
  label: string;
  /** For the help sheet, where the label alone would not do. */
  help?: string;
  /** Why it cannot be done now. */
  blocked?: string;
  busy?: boolean;
  run: () => unknown;
}

/** A button that decides something, and its key. The key says why when the button is off. */
export function DecisionButton({ keys, label, help = label, blocked, busy, run, ...look }: Props): ReactNode {
  const settled = useSettled();
  const held = useHeldKey((key) => key !== undefined && key === keys);
  const decide = (): void => {
    noteDecision();
    run();
  };
  useShortcut(keys ?? '', help, () => (blocked ? toast(blocked, { tone: 'bad' }) : busy || decide()), {
    enabled: keys !== undefined,
    role: settled ? 'decides' : 'unread',
  });
  return (
    <Button
      {...look}
      shortcut={keys}
      title={blocked ?? look.title}
      disabled={!!blocked || busy}
      aria-disabled={!settled || undefined}
      data-held={held || undefined}
      onClick={() => settled && decide()}
    >
      {label}
    </Button>
  );
}
