import { Fragment, type ReactNode } from 'react';
import { Dialog } from '../ui/Dialog.tsx';
import { keyLabel, useShortcuts } from '../ui/shortcuts.ts';
import { closeOverlay } from './overlays.ts';

export function ShortcutSheet(): ReactNode {
  const all = [
    ...new Map(Object.values(useShortcuts()).map((shortcut) => [shortcut.keys, shortcut])).values(),
  ];
  const groups = [
    { title: 'On this screen', shortcuts: all.filter((shortcut) => !shortcut.global) },
    { title: 'Everywhere', shortcuts: all.filter((shortcut) => shortcut.global) },
  ];
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeOverlay}>
      {groups
        .filter(({ shortcuts }) => shortcuts.length > 0)
        .map(({ title, shortcuts }) => (
          <Fragment key={title}>
            <h3 className="muted">{title}</h3>
            <dl className="shortcut-list">
              {shortcuts.map(({ keys, label }) => (
                <Fragment key={keys}>
                  <dt>{label}</dt>
                  <dd>
                    <kbd>{keyLabel(keys)}</kbd>
                  </dd>
                </Fragment>
              ))}
            </dl>
          </Fragment>
        ))}
    </Dialog>
  );
}
