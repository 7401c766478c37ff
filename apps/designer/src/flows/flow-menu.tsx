import { ActionIcon, Menu, Text } from '@mantine/core';
import { IconDots, IconFileExport, IconPencil, IconTrash, IconVariable } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, queryClient, trpc } from '../api/client.ts';
import { problemOf } from '../api/failure.ts';
import { flushDraft, forgetDraft } from '../draft/open-drafts.ts';
import { ConfirmDialog } from '../shell/confirm-dialog.tsx';
import { ProblemNotice } from '../shell/notice.tsx';
import { notifyFailure } from '../shell/notify.ts';
import { type NamedFlow, RenameDialog } from './name-dialog.tsx';

async function exportTql({ id, name }: NamedFlow): Promise<void> {
  await flushDraft(id);
  const { text } = await api.flows.exportTql.query({ id });
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: `${name || 'flow'}.tql` }).click();
  URL.revokeObjectURL(href);
}

interface FlowMenuProps {
  flow: NamedFlow;
  onVariables?(): void;
  onDeleted?(): void;
}

function DeleteDialog({ flow, onDeleted, onClose }: FlowMenuProps & { onClose(): void }): ReactNode {
  const deletion = useMutation({
    async mutationFn() {
      await api.flows.delete.mutate({ id: flow.id });
      forgetDraft(flow.id);
      await queryClient.invalidateQueries({ ...trpc.flows.list.queryFilter(), refetchType: 'all' });
      onDeleted?.();
    },
  });
  return (
    <ConfirmDialog
      title={`Delete ${flow.name}?`}
      action="Delete"
      destructive
      busy={deletion.isPending}
      onConfirm={() => deletion.mutate()}
      onClose={onClose}
    >
      <Text>
        Its runs, its progress and its saved passwords go with it. Rows that it loaded stay in their tables.
      </Text>
      {deletion.error && <ProblemNotice problem={problemOf(deletion.error)} />}
    </ConfirmDialog>
  );
}

export function FlowMenu({ flow, onVariables, onDeleted }: FlowMenuProps): ReactNode {
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Menu width={170}>
        <Menu.Target>
          <ActionIcon aria-label={`Actions for ${flow.name}`} style={{ verticalAlign: 'middle' }}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<IconPencil size={14} />} onClick={() => setDialog('rename')}>
            Rename…
          </Menu.Item>
          {onVariables && (
            <Menu.Item leftSection={<IconVariable size={14} />} onClick={onVariables}>
              Variables…
            </Menu.Item>
          )}
          <Menu.Item
            leftSection={<IconFileExport size={14} />}
            onClick={() => exportTql(flow).catch(notifyFailure)}
          >
            Export TQL
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item
            c="var(--mantine-color-error)"
            leftSection={<IconTrash size={14} />}
            onClick={() => setDialog('delete')}
          >
            Delete…
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === 'rename' && <RenameDialog flow={flow} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog flow={flow} onDeleted={onDeleted} onClose={close} />}
    </>
  );
}
