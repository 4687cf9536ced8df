import { Command, defaultFilter } from 'cmdk';
import { Link, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { links } from '../../shared/links.ts';
import { messageOf } from '../../shared/reason.ts';
import { contains } from '../../shared/search.ts';
import { Modal } from '../ui/Dialog.tsx';
import { keyLabel } from '../ui/shortcuts.ts';
import { toast } from '../ui/toast.ts';
import { navigate } from './location.ts';
import { closeOverlay } from './overlays.ts';
import { type PaletteEntry, useEntries } from './palette-entries.ts';

const MOST_IN_A_GROUP = 8;

function matching(entries: PaletteEntry[], typed: string): PaletteEntry[] {
  if (typed === '') return entries.filter(({ group }) => group === 'Go to' || group === 'Actions');
  const link = /#(\/\S*)$/.exec(typed)?.[1];
  if (link) return [{ group: 'Go to', id: link, icon: Link, title: link, run: () => navigate(link) }];
  const words = typed.toLowerCase().split(/\s+/);
  const search: PaletteEntry = {
    group: 'Episodes',
    id: 'search',
    icon: Search,
    title: `Search episodes for “${typed}”`,
    run: () => navigate(links.episodes({ search: typed })),
  };
  const found = entries
    .filter(({ title, alias }) => alias === typed || words.every((word) => contains(title, word)))
    .map((entry) => ({ entry, score: defaultFilter(entry.title, typed) }))
    .sort((a, b) => b.score - a.score);
  return [...found.map(({ entry }) => entry), search];
}

function Item({ entry }: { entry: PaletteEntry }): ReactNode {
  const onSelect = (): void => {
    closeOverlay();
    entry.run()?.catch((error: unknown) => toast(messageOf(error), { tone: 'bad' }));
  };
  return (
    <Command.Item value={entry.id} onSelect={onSelect}>
      <entry.icon className="muted" aria-hidden />
      <span className="truncate palette-title">{entry.title}</span>
      <span className="muted grow truncate">{entry.detail}</span>
      {entry.keys && <kbd aria-hidden>{keyLabel(entry.keys)}</kbd>}
    </Command.Item>
  );
}

export function Palette(): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState({ id: '', top: '' });
  const shown = matching(useEntries(), typed.trim());
  // Entries may arrive after the operator has typed: a new best match takes the selection.
  const top = shown[0]?.id ?? '';
  return (
    <Modal label="Search" className="palette" onClose={closeOverlay}>
      <Command
        label="Search"
        shouldFilter={false}
        loop
        value={chosen.top === top ? chosen.id : top}
        onValueChange={(id) => setChosen({ id, top })}
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder="Find a job, skill, proposal, reflex or episode, or paste a link…"
        />
        <Command.List>
          {[...new Set(shown.map(({ group }) => group))].map((group) => (
            <Command.Group key={group} heading={group}>
              {shown
                .filter((entry) => entry.group === group)
                .slice(0, MOST_IN_A_GROUP)
                .map((entry) => (
                  <Item key={entry.id} entry={entry} />
                ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
