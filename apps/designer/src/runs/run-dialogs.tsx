import type { Consent, FlowNode, PropertyValue } from '@headrace/core';
import { Code, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { readProperty, specOf, withProperty } from '../draft/properties.ts';
import { useDraft, useEditor } from '../editor/editor-context.ts';
import { ChoiceControl } from '../inspector/controls.tsx';
import { ConfirmDialog } from '../shell/confirm-dialog.tsx';

const EXISTING_DATA = 'OnExistingData';

interface ConsentDialogProps {
  consents: readonly Consent[];
  onConfirm(ids: string[]): void;
  onClose(): void;
}

export function ConsentDialog({ consents, onConfirm, onClose }: ConsentDialogProps): ReactNode {
  const clears = consents.some(({ kind }) => kind === 'clear');
  return (
    <ConfirmDialog
      title="This run needs your consent"
      action={clears ? 'Clear and run' : 'Allow and run'}
      destructive={clears}
      onConfirm={() => onConfirm(consents.map(({ id }) => id))}
      onClose={onClose}
    >
      {consents.map(({ id, message, tables }) => (
        <Stack key={id} gap={6}>
          <Text>{message}</Text>
          <Code block mah={160}>
            {tables.join('\n')}
          </Code>
        </Stack>
      ))}
      <Text c="dimmed">Nothing has been written yet.</Text>
    </ConfirmDialog>
  );
}

interface AfreshDialogProps {
  alreadyLoaded: boolean;
  onConfirm(): void;
  onClose(): void;
}

/** A new load refuses the tables of the last one until each writer says what becomes of their rows. */
export function AfreshDialog({ alreadyLoaded, onConfirm, onClose }: AfreshDialogProps): ReactNode {
  const { draft } = useEditor();
  const saved = useDraft((state) => state.document.nodes);
  const [choices, setChoices] = useState<Record<string, PropertyValue>>({});
  const withChoice = (node: FlowNode): FlowNode =>
    node.id in choices ? withProperty(node, EXISTING_DATA, choices[node.id] || undefined) : node;

  function confirm(): void {
    draft.edit((document) => ({ ...document, nodes: document.nodes.map(withChoice) }));
    onConfirm();
  }

  return (
    <ConfirmDialog
      title={alreadyLoaded ? 'Everything is already loaded' : 'Run afresh?'}
      action="Run afresh"
      onConfirm={confirm}
      onClose={onClose}
    >
      <Text>
        {alreadyLoaded && 'This run found nothing left to do. '}
        Running afresh forgets all progress and reads everything again. Choose what becomes of the rows that
        the target tables already hold.
      </Text>
      {saved.map(withChoice).map((node) => {
        const property = specOf(node)?.properties[EXISTING_DATA];
        return (
          property && (
            <ChoiceControl
              key={node.id}
              node={node}
              property={property}
              value={readProperty(node, EXISTING_DATA)}
              onChange={(value) => setChoices({ ...choices, [node.id]: value })}
              input={{
                label: `${property.label} in ${node.name}`,
                error: false,
                'aria-description': property.description,
              }}
            />
          )
        );
      })}
    </ConfirmDialog>
  );
}
