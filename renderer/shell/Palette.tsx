import { Command } from 'cmdk';
import type { ReactNode } from 'react';
import { Modal } from '../ui/Dialog.tsx';
import { navigate } from './location.ts';
import { closeOverlay } from './overlays.ts';
import { PLACES } from './places.ts';

export function Palette(): ReactNode {
  return (
    <Modal label="Search" className="palette" onClose={closeOverlay}>
      <Command label="Search">
        <Command.Input placeholder="Go to…" />
        <Command.List>
          {PLACES.map(({ title, link }) => (
            <Command.Item
              key={link}
              onSelect={() => {
                closeOverlay();
                navigate(link);
              }}
            >
              {title}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
