import { Fragment, type ReactNode } from 'react';
import { Dialog } from '../ui/Dialog.tsx';
import { keyLabel, type Shortcut, useShortcuts } from '../ui/shortcuts.ts';
import { closeOverlay } from './overlays.ts';

function Group({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }): ReactNode {
  if (shortcuts.length === 0) return null;
  return (
    <section className="stack grow">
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
    </section>
  );
}

export function ShortcutSheet(): ReactNode {
  const byKeys = new Map(Object.values(useShortcuts()).map((shortcut) => [shortcut.keys, shortcut]));
  const all = [...byKeys.values()];
  // They are bound in the order in which a screen's parts arrive, which differs from one visit to the next.
  const here = all.filter(({ global }) => !global).sort((a, b) => a.label.localeCompare(b.label));
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeOverlay}>
      <div className="shortcut-groups">
        <Group title="On this screen" shortcuts={here} />
        <Group title="Everywhere" shortcuts={all.filter(({ global }) => global)} />
      </div>
      <p className="muted small">
        A key that decides acts when you press it by itself. After typing, press Esc or click first.
      </p>
    </Dialog>
  );
}
