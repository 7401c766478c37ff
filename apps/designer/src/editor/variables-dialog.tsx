import { type FlowVariable, LIMITS, savedSecretId } from '@headrace/core';
import { ActionIcon, Button, Code, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { Dialog } from '../shell/dialog.tsx';
import { useEditor } from './editor-context.ts';

interface Row {
  key: number;
  variable: FlowVariable;
}

function nameError({ variable }: Row, rows: readonly Row[]): string | undefined {
  if (!/^[A-Za-z_]\w*(\.[A-Za-z_]\w*)?$/.test(variable.name)) return 'Use letters, digits and underscores.';
  const twins = rows.filter((row) => row.variable.name.toLowerCase() === variable.name.toLowerCase());
  return twins.length > 1 ? 'Another variable has this name.' : undefined;
}

export function VariablesDialog({ onClose }: { onClose(): void }): ReactNode {
  const { draft } = useEditor();
  const [rows, setRows] = useState<Row[]>(() =>
    draft.store.getState().document.variables.map((variable, key) => ({ key, variable })),
  );
  const [submitted, setSubmitted] = useState(false);

  function change(row: Row, fields: Partial<FlowVariable>): void {
    setRows(rows.map((each) => (each === row ? { ...row, variable: { ...row.variable, ...fields } } : each)));
  }

  function add(): void {
    setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, variable: { name: '', value: '' } }]);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    setSubmitted(true);
    if (rows.some((row) => nameError(row, rows))) return;
    draft.edit((document) => ({ ...document, variables: rows.map((row) => row.variable) }));
    onClose();
  }

  return (
    <Dialog title="Variables" size={560} onClose={onClose} closeOnClickOutside={false}>
      <Stack component="form" gap={8} onSubmit={submit}>
        <Text c="dimmed" mb={4}>
          A property set to <Code>$NAME</Code> takes its value from here, or else from the server's
          environment variable <Code>HEADRACE_VAR_NAME</Code>.
        </Text>
        {rows.map((row, index) => {
          const saved = savedSecretId(row.variable.value) !== undefined;
          return (
            <Group key={row.key} gap={8} align="flex-start" wrap="nowrap">
              <TextInput
                aria-label={`Name of variable ${index + 1}`}
                placeholder="NAME"
                w={180}
                maxLength={LIMITS.nameLength}
                value={row.variable.name}
                error={submitted && nameError(row, rows)}
                onChange={(event) => change(row, { name: event.target.value })}
              />
              <TextInput
                aria-label={`Value of variable ${index + 1}`}
                placeholder={saved ? 'Saved secret. Type to replace it.' : 'Value'}
                flex={1}
                value={saved ? '' : row.variable.value}
                onChange={(event) => change(row, { value: event.target.value })}
              />
              <ActionIcon
                aria-label={`Remove variable ${index + 1}`}
                onClick={() => setRows(rows.filter((each) => each !== row))}
              >
                <IconTrash size={15} />
              </ActionIcon>
            </Group>
          );
        })}
        <Group gap={8} mt={8}>
          <Button variant="default" mr="auto" leftSection={<IconPlus size={14} />} onClick={add}>
            Add variable
          </Button>
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit">Save variables</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
