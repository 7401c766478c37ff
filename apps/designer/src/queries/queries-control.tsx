import { Badge, Button, Group, Input } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconSql } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { CodeControl, type ControlProps } from '../inspector/controls.tsx';
import { QueriesDialog } from './queries-dialog.tsx';
import { readQueries } from './query-rows.ts';

/** A value that is no list of queries, such as a `$VARIABLE`, is edited as text. */
export function QueriesControl(props: ControlProps): ReactNode {
  const [opened, dialog] = useDisclosure();
  const rows = readQueries(props.node);
  if (!rows) return <CodeControl {...props} />;
  return (
    <div>
      <Input.Label component="div" size="xs">
        {props.input.label}
      </Input.Label>
      <Group gap={6}>
        <Button variant="default" leftSection={<IconSql size={16} />} onClick={dialog.open}>
          Add Queries
        </Button>
        {rows.map(({ key, identifier, legacy }) => (
          <Badge key={key} color="gray" ff="monospace" fw={500}>
            {identifier || 'Unnamed'}
            {legacy && ' (legacy)'}
          </Badge>
        ))}
      </Group>
      {opened && <QueriesDialog node={props.node} saved={rows} onClose={dialog.close} />}
    </div>
  );
}
