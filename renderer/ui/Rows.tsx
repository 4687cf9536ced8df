import { type ReactNode, useState } from 'react';
import './lists.css';

const MORE_AT_ONCE = 25;

interface Props<Item> {
  items: Item[];
  itemKey: (item: Item) => string;
  /** How many show before "Show more". */
  most: number;
  children: (item: Item) => ReactNode;
}

/** A short boxed list whose rows may differ in height. */
export function Rows<Item>({ items, itemKey, most, children }: Props<Item>): ReactNode {
  const [asked, setShown] = useState(most);
  // The button would take the place of the one row that it hides.
  const shown = items.length === asked + 1 ? items.length : asked;
  const hidden = items.length - shown;
  return (
    <ul className="plain-list rows">
      {items.slice(0, shown).map((item) => (
        <li key={itemKey(item)}>{children(item)}</li>
      ))}
      {hidden > 0 && (
        <li className="rows-more">
          <button type="button" onClick={() => setShown(shown + MORE_AT_ONCE)}>
            Show {hidden > MORE_AT_ONCE ? `${MORE_AT_ONCE} of ` : ''}
            {hidden} more
          </button>
        </li>
      )}
    </ul>
  );
}
