import { Button } from '@mantine/core';
import { IconListCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useEditor } from '../editor/editor-context.ts';
import { useCheck } from './use-check.ts';

export function CheckButton(): ReactNode {
  const { draft, view } = useEditor();
  const [path, navigate] = useLocation();
  const check = useCheck();

  async function run(): Promise<void> {
    if (path !== '/') navigate(`~/flows/${draft.flowId}`);
    const { data, error } = await check.refetch();
    view.setState(error || data?.plan ? { dock: 'plan', selectedNodes: [] } : { dock: 'problems' });
  }

  return (
    <Button
      variant="default"
      flex="none"
      leftSection={<IconListCheck size={15} />}
      loading={check.isFetching}
      onClick={run}
    >
      Check
    </Button>
  );
}
