import { ActionIcon } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { BaseEdge, type EdgeProps, EdgeToolbar, getBezierPath } from '@xyflow/react';
import type { ReactNode } from 'react';
import { useEditor } from '../editor/editor-context.ts';
import { rewire } from './actions.tsx';

export function LinkEdge(edge: EdgeProps): ReactNode {
  const editor = useEditor();
  const [path, x, y] = getBezierPath(edge);
  return (
    <>
      <BaseEdge path={path} />
      <EdgeToolbar edgeId={edge.id} x={x} y={y} isVisible={edge.selected}>
        <ActionIcon
          variant="default"
          size="sm"
          radius="xl"
          aria-label="Disconnect"
          title="Disconnect"
          onClick={() => rewire(editor, 'disconnect', [edge])}
        >
          <IconX size={13} />
        </ActionIcon>
      </EdgeToolbar>
    </>
  );
}
