import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useListKeys } from './list-keys.ts';
import './lists.css';
import { useShortcut } from './shortcuts.ts';

const ROW_HEIGHT = 36;

/** Each table's sort and last row, by its label, so that Back restores the scroll position in a long one. */
const places = new Map<string, { sort?: Sort; cursor?: string }>();

export interface Column<Row> {
  title: string;
  /** The title is for screen readers alone. */
  hiddenTitle?: boolean;
  cell: (row: Row) => ReactNode;
  /** In pixels or as CSS; columns without one share what is left. */
  width?: number | string;
  align?: 'right';
  /** Makes the column sortable. Nulls go last either way. */
  sortBy?: (row: Row) => number | string | null;
}

interface Sort {
  title: string;
  descending: boolean;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  rowKey: (row: Row) => string;
  initialSort?: Sort;
  selected?: string;
  /** A click anywhere in the row. For the keyboard, also put a link in a cell. */
  onRow?: (row: Row) => void;
  /** What a row is. With it, J and K move through the rows as sorted, and Enter calls `onRow`. */
  noun?: string;
  /** Called when the last rows come into view, to load more. */
  onEnd?: () => void;
  /** Fills a `Page fill`. Otherwise it is a bordered box that scrolls beyond 14 rows. */
  fill?: boolean;
}

function sorted<Row>(rows: Row[], by: Column<Row>['sortBy'], descending: boolean): Row[] {
  if (!by) return rows;
  return rows.toSorted((left, right) => {
    const [a, b] = [by(left), by(right)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : String(a).localeCompare(String(b));
    return descending ? -order : order;
  });
}

function Heading<Row>({
  column,
  sort,
  onSort,
}: {
  column: Column<Row>;
  sort?: Sort;
  onSort: (sort: Sort) => void;
}): ReactNode {
  const { title, width, align, sortBy } = column;
  const active = sort?.title === title ? sort : undefined;
  const Arrow = active?.descending ? ChevronDown : ChevronUp;
  return (
    <th
      scope="col"
      style={{ width, textAlign: align }}
      aria-sort={active && (active.descending ? 'descending' : 'ascending')}
    >
      {sortBy ? (
        <button
          type="button"
          onClick={() => onSort({ title, descending: active ? !active.descending : align === 'right' })}
        >
          {title}
          {active && <Arrow aria-hidden />}
        </button>
      ) : column.hiddenTitle ? (
        <span className="visually-hidden">{title}</span>
      ) : (
        title
      )}
    </th>
  );
}

interface RowKeysProps {
  keys: string[];
  cursor: string | undefined;
  noun: string;
  onMove: (index: number) => void;
  onOpen: (index: number) => void;
}

function RowKeys({ keys, cursor, noun, onMove, onOpen }: RowKeysProps): ReactNode {
  useListKeys(keys, cursor, (key) => onMove(keys.indexOf(key)), noun);
  useShortcut('enter', `Open the ${noun}`, () => onOpen(Math.max(0, keys.indexOf(cursor ?? ''))));
  return null;
}

/** One-line rows under a sticky header; only those in view are rendered. */
export function Table<Row>({
  label,
  rows,
  columns,
  rowKey,
  initialSort,
  selected,
  onRow,
  noun,
  onEnd,
  fill,
}: Props<Row>): ReactNode {
  const [sort, setSort] = useState(places.get(label)?.sort ?? initialSort);
  const [cursor, setCursor] = useState(places.get(label)?.cursor);
  const by = columns.find((column) => column.title === sort?.title)?.sortBy;
  const ordered = useMemo(() => sorted(rows, by, sort?.descending ?? false), [rows, by, sort]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: ordered.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 16,
    // The rows start below the header.
    scrollPaddingEnd: ROW_HEIGHT,
  });
  const shown = virtualizer.getVirtualItems();
  const above = shown[0]?.start ?? 0;
  const below = virtualizer.getTotalSize() - (shown.at(-1)?.end ?? 0);
  const atEnd = shown.at(-1)?.index === ordered.length - 1;
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, ordered.length, onEnd]);
  useEffect(() => void places.set(label, { sort, cursor }), [label, sort, cursor]);
  const findCursor = useEffectEvent(() => {
    const index = ordered.findIndex((row) => rowKey(row) === cursor);
    if (index > 0) virtualizer.scrollToIndex(index, { align: 'center' });
  });
  useEffect(() => findCursor(), []);

  return (
    <div ref={scroller} className={fill ? 'table-fill' : 'table-box'} tabIndex={0}>
      {noun && ordered.length > 0 && (
        <RowKeys
          keys={ordered.map(rowKey)}
          cursor={cursor}
          noun={noun}
          onMove={(index) => {
            setCursor(rowKey(ordered[index] as Row));
            virtualizer.scrollToIndex(index);
          }}
          onOpen={(index) => onRow?.(ordered[index] as Row)}
        />
      )}
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <Heading key={column.title} column={column} sort={sort} onSort={setSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {above > 0 && <tr aria-hidden style={{ height: above }} />}
          {shown.map(({ index }) => {
            const row = ordered[index] as Row;
            return (
              <tr
                key={rowKey(row)}
                className={onRow && 'clickable'}
                aria-current={rowKey(row) === (selected ?? cursor) || undefined}
                onClick={({ target }) => {
                  // Not through state: a link may take the table away before it renders again.
                  if (noun) places.set(label, { sort, cursor: rowKey(row) });
                  if (!(target as Element).closest('a, button, input, select')) onRow?.(row);
                }}
              >
                {columns.map(({ title, cell, align }) => (
                  <td key={title} className={align && 'number'} style={{ textAlign: align }}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            );
          })}
          {below > 0 && <tr aria-hidden style={{ height: below }} />}
        </tbody>
      </table>
    </div>
  );
}
