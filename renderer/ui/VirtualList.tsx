import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef } from 'react';
import './lists.css';

interface Props<Item> {
  label: string;
  items: Item[];
  itemKey: (item: Item) => string;
  /** Every row is this tall, in pixels. */
  rowHeight: number;
  /** Kept in view and highlighted. */
  selected?: string;
  /** Called when the last rows come into view, to load more. */
  onEnd?: () => void;
  /** A row's content; give a `Link` or button the class `list-row` to fill it. */
  children: (item: Item) => ReactNode;
}

/** A scrolling list that renders only the rows in view. It fills a flex column. */
export function VirtualList<Item>({
  label,
  items,
  itemKey,
  rowHeight,
  selected,
  onEnd,
  children,
}: Props<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const rows = virtualizer.getVirtualItems();
  const selectedIndex = items.findIndex((item) => itemKey(item) === selected);
  const atEnd = rows.at(-1)?.index === items.length - 1;

  useEffect(() => {
    if (selectedIndex >= 0) virtualizer.scrollToIndex(selectedIndex);
  }, [selectedIndex, virtualizer]);
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, items.length, onEnd]);

  return (
    <div ref={scroller} className="virtual-list">
      <ul aria-label={label} className="plain-list" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const item = items[index] as Item;
          return (
            <li
              key={itemKey(item)}
              aria-current={index === selectedIndex || undefined}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ top: start, height: rowHeight }}
            >
              {children(item)}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
