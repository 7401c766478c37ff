import { counted, formatCount, type TableListing } from '@headrace/core';
import { Button, CloseButton, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { api } from '../api/client.ts';
import { problemOf } from '../api/failure.ts';
import { useEditor } from '../editor/editor-context.ts';
import { Failed, Waiting } from '../shell/page-states.tsx';
import { Pane, SplitDialog } from '../shell/split-dialog.tsx';
import { type Column, VirtualTable } from '../shell/virtual-table.tsx';
import { TableBrowser } from './table-browser.tsx';
import { exclusionsOf, joinEntries, selectionOf, splitEntries } from './table-selection.ts';

const PICKED: Column[] = [{ title: 'Picked, in order' }, { title: 'Matches', width: 110, numeric: true }];
const NONE: TableListing[] = [];

interface TablePickerProps {
  title: string;
  nodeId: string;
  /** The property as written. */
  text: string;
  /** The table list that takes tables out of this one. */
  excluded: string;
  onApply(text: string): void;
  onClose(): void;
}

export function TablePicker({
  title,
  nodeId,
  text,
  excluded,
  onApply,
  onClose,
}: TablePickerProps): ReactNode {
  const { draft } = useEditor();
  const listing = useQuery({
    queryKey: ['tables', draft.flowId, nodeId],
    async queryFn({ signal }) {
      await draft.flush();
      return api.connections.tables.mutate({ flowId: draft.flowId, nodeId }, { signal });
    },
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const tables = listing.data ?? NONE;
  const [entries, setEntries] = useState(() => [...new Set(splitEntries(text))]);
  const selection = useMemo(() => selectionOf(entries, tables), [entries, tables]);
  const exclusions = useMemo(() => exclusionsOf(splitEntries(excluded), tables), [excluded, tables]);
  const kept = [...selection.entryOf.keys()].filter((table) => !exclusions.has(table));
  const leftOut = selection.entryOf.size - kept.length;
  const rows = kept.reduce((sum, table) => sum + (table.estimatedRows ?? 0), 0);

  function apply(): void {
    onApply(joinEntries(entries));
    onClose();
  }

  return (
    <SplitDialog
      title={title}
      width={940}
      onClose={onClose}
      remark={
        listing.data && (
          <Text size="xs" c="dimmed" role="status">
            {formatCount(kept.length)} of {counted(tables.length, 'table')}
            {rows > 0 && `, about ${counted(rows, 'row')}`}
            {leftOut > 0 && `; ${formatCount(leftOut)} excluded`}
          </Text>
        )
      }
      action={<Button onClick={apply}>Apply</Button>}
    >
      <Pane>
        {listing.isFetching ? (
          <Waiting label="Listing the tables…" />
        ) : listing.error ? (
          <Failed problem={problemOf(listing.error)} onRetry={listing.refetch} />
        ) : (
          <TableBrowser
            tables={tables}
            selection={selection}
            exclusions={exclusions}
            entries={entries}
            onChange={setEntries}
          />
        )}
      </Pane>
      <Pane width={320}>
        <VirtualTable
          label="Picked entries"
          columns={PICKED}
          rows={entries}
          cells={(entry) => (
            <>
              <td title={entry}>{entry}</td>
              <td data-number>
                <Text span inherit c={selection.matches.get(entry) ? 'dimmed' : 'var(--warn)'}>
                  {listing.data && (selection.matches.get(entry) || 'None')}
                </Text>
                <CloseButton
                  size="xs"
                  ml={8}
                  style={{ verticalAlign: 'middle' }}
                  aria-label={`Remove ${entry}`}
                  onClick={() => setEntries(entries.filter((each) => each !== entry))}
                />
              </td>
            </>
          )}
        />
      </Pane>
    </SplitDialog>
  );
}
