import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useRef } from 'react';
import classes from './shell.module.css';

/** As in the style sheet. */
const ROW_HEIGHT = 30;

export interface Column {
  title: string;
  /** Columns without one share what is left. */
  width?: number;
  numeric?: true;
}

interface VirtualTableProps<Row> {
  label: string;
  columns: readonly Column[];
  rows: readonly Row[];
  /** The row's `td` elements. */
  cells(row: Row, index: number): ReactNode;
}

/** A table that fills its flex parent and renders only the rows in view. */
export function VirtualTable<Row>({ label, columns, rows, cells }: VirtualTableProps<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const shown = rows.slice(first, first + items.length).map((row, at) => ({ row, index: first + at }));
  const minWidth = columns.reduce((sum, column) => sum + (column.width ?? 110), 0);
  return (
    <div ref={scroller} className={classes.scroller}>
      <table
        className={classes.table}
        style={{ minWidth }}
        aria-label={label}
        aria-rowcount={rows.length + 1}
      >
        <thead>
          <tr>
            {columns.map(({ title, width, numeric }) => (
              <th key={title} scope="col" style={{ width }} data-number={numeric}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {first > 0 && <tr style={{ height: first * ROW_HEIGHT }} />}
          {shown.map(({ row, index }) => (
            <tr key={index} aria-rowindex={index + 2}>
              {cells(row, index)}
            </tr>
          ))}
          {first + shown.length < rows.length && (
            <tr style={{ height: (rows.length - first - shown.length) * ROW_HEIGHT }} />
          )}
        </tbody>
      </table>
    </div>
  );
}
