import type { ReactNode } from 'react';
import { useShortcut } from './shortcuts.ts';
import { Tabs } from './Tabs.tsx';
import { useTab } from './tab.ts';

export interface PageTab {
  id: string;
  label: string;
  count?: number;
  /** The body fills the page and scrolls by itself. */
  fill?: boolean;
  body: ReactNode;
}

/** The parts of a page, as tabs, inside a `Page fill`. */
export function PageTabs({ tabs }: { tabs: [PageTab, ...PageTab[]] }): ReactNode {
  const [first, ...rest] = tabs;
  const [id, choose] = useTab([first.id, ...rest.map((tab) => tab.id)]);
  const index = tabs.findIndex((tab) => tab.id === id);
  const { fill, body } = tabs[index] ?? first;
  useShortcut('t', 'Next tab', () => choose((tabs[index + 1] ?? first).id));
  return (
    <Tabs
      label="Part of the page"
      value={id}
      options={tabs}
      onChange={choose}
      page={fill ? 'fill' : 'scroll'}
    >
      {body}
    </Tabs>
  );
}
