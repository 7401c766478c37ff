import type { Consent } from '@headrace/core';
import { Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { specOf } from '../draft/properties.ts';
import { useDraft } from '../editor/editor-context.ts';
import { PropertyField } from '../inspector/property-field.tsx';
import { ConfirmDialog } from '../shell/confirm-dialog.tsx';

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
export function AfreshDialog({ alreadyLoaded, ...actions }: AfreshDialogProps): ReactNode {
  const nodes = useDraft((state) => state.document.nodes);
  return (
    <ConfirmDialog
      title={alreadyLoaded ? 'Everything is already loaded' : 'Run afresh?'}
      action="Run afresh"
      {...actions}
    >
      <Text>
        {alreadyLoaded && 'This run found nothing left to do. '}
        Running afresh forgets all progress and reads everything again. Choose what becomes of the rows that
        the target tables already hold.
      </Text>
      {nodes.map((node) => {
        const property = specOf(node)?.properties.OnExistingData;
        return (
          property && (
            <PropertyField
              key={node.id}
              node={node}
              name="OnExistingData"
              property={{ ...property, label: `${property.label} in ${node.name}` }}
              removable={false}
            />
          )
        );
      })}
    </ConfirmDialog>
  );
}
