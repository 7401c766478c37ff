import type { FlowNode } from '@headrace/core';
import { Button, Checkbox, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconSql } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { updateNode } from '../draft/nodes.ts';
import { readProperty, textOf, withProperty } from '../draft/properties.ts';
import { useEditor } from '../editor/editor-context.ts';
import { ConfirmDialog } from '../shell/confirm-dialog.tsx';
import { Blank } from '../shell/page-states.tsx';
import { Pane, SplitDialog } from '../shell/split-dialog.tsx';
import { QueryForm } from './query-form.tsx';
import { QueryList } from './query-list.tsx';
import {
  blankQuery,
  fieldOf,
  problemsByRow,
  type QueryRow,
  staysLegacy,
  tableSelectionOf,
  withQueries,
} from './query-rows.ts';

interface QueriesDialogProps {
  node: FlowNode;
  saved: QueryRow[];
  onClose(): void;
}

export function QueriesDialog({ node, saved, onClose }: QueriesDialogProps): ReactNode {
  const { draft } = useEditor();
  const [initial] = useState(() => (saved.length > 0 ? saved : [blankQuery([])]));
  const [rows, setRows] = useState(initial);
  const [index, setIndex] = useState(0);
  const [submitted, setSubmitted] = useState(false);
  const [dropTables, setDropTables] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const edited = JSON.stringify(rows) !== JSON.stringify(initial);
  useWindowEvent('beforeunload', (event) => edited && event.preventDefault());

  const problems = problemsByRow(rows);
  // A field that is merely not filled in yet is no error until the user tries to save.
  const shownProblems = rows.map((row, at) =>
    (problems[at] ?? []).filter((problem) => submitted || row[fieldOf(problem)] !== ''),
  );
  const conflicts = rows.length > 0 ? tableSelectionOf(node) : [];
  const row = rows[index];

  function add(): void {
    setRows([...rows, blankQuery(rows)]);
    setIndex(rows.length);
    setSubmitted(false);
  }

  function remove(): void {
    setRows(rows.toSpliced(index, 1));
    setIndex(Math.max(index - 1, 0));
  }

  function save(): void {
    const faulty = problems.findIndex((own) => own.length > 0);
    setSubmitted(true);
    if (faulty >= 0) {
      setIndex(faulty);
      return;
    }
    const dropped = dropTables ? conflicts : [];
    draft.edit((document) =>
      updateNode(document, node.id, (current) =>
        dropped.reduce((next, name) => withProperty(next, name, undefined), withQueries(current, rows)),
      ),
    );
    onClose();
  }

  return (
    <SplitDialog
      title="Add Queries"
      width={1120}
      onClose={edited ? () => setLeaving(!leaving) : onClose}
      action={<Button onClick={save}>Save Queries</Button>}
      remark={
        conflicts.length > 0 && (
          <Checkbox
            label={`Remove ${conflicts.join(' and ')} from this reader when saving`}
            description={`Queries cannot be combined with ${conflicts.map((name) => `${name} (${textOf(readProperty(node, name)).slice(0, 50)})`).join(' or ')}. To read both, use a second reader.`}
            checked={dropTables}
            onChange={({ target }) => setDropTables(target.checked)}
          />
        )
      }
    >
      <Pane width={220}>
        <QueryList rows={rows} problems={shownProblems} index={index} onSelect={setIndex} onAdd={add} />
      </Pane>
      <Pane>
        {row ? (
          <QueryForm
            key={row.key}
            nodeId={node.id}
            row={row}
            legacy={staysLegacy(rows)}
            problems={shownProblems[index] ?? []}
            onChange={(fields) =>
              setRows((all) => all.map((each) => (each.key === row.key ? { ...each, ...fields } : each)))
            }
            onRemove={remove}
          />
        ) : (
          <Blank
            icon={IconSql}
            title="No queries"
            description="Add a query, or save to read tables instead."
          />
        )}
      </Pane>
      {leaving && (
        <ConfirmDialog
          title="Discard the changes?"
          action="Discard"
          destructive
          onConfirm={onClose}
          onClose={() => setLeaving(false)}
        >
          <Text>The queries go back to how they were last saved.</Text>
        </ConfirmDialog>
      )}
    </SplitDialog>
  );
}
