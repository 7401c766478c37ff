import '@xyflow/react/dist/style.css';
import { catalog } from '@headrace/connectors/catalog';
import { findAdapter } from '@headrace/core';
import { useComputedColorScheme } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconDragDrop } from '@tabler/icons-react';
import {
  Background,
  Controls,
  type OnConnectEnd,
  type OnDelete,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { type DragEvent, type ReactNode, useRef, useState } from 'react';
import { NODE_SIZE } from '../draft/layout.ts';
import { type Link, refusal } from '../draft/wiring.ts';
import { useDraft, useEditor } from '../editor/editor-context.ts';
import { Blank } from '../shell/page-states.tsx';
import { addNode, deleteNodes, rewire } from './actions.tsx';
import classes from './canvas.module.css';
import { LinkEdge } from './link-edge.tsx';
import { NodeCard } from './node-card.tsx';
import { ADAPTER_DRAG_TYPE } from './palette.tsx';
import { useGraph } from './use-graph.ts';
import { FIT, useKeepInView } from './use-keep-in-view.ts';

const NODE_TYPES = { card: NodeCard };
const EDGE_TYPES = { link: LinkEdge };

export function Canvas(): ReactNode {
  const editor = useEditor();
  const flow = useReactFlow();
  const graph = useGraph();
  const empty = useDraft((state) => state.document.nodes.length === 0);
  // Fitting waits for the first node, and would move one that was just dropped.
  const [fitAtFirst] = useState(!empty);
  const frame = useRef<HTMLDivElement>(null);
  useKeepInView(frame);
  const refusalOf = (link: Link): string | undefined => refusal(editor.draft.store.getState().document, link);

  function allowDrop(event: DragEvent): void {
    if (event.dataTransfer.types.includes(ADAPTER_DRAG_TYPE)) event.preventDefault();
  }

  function drop(event: DragEvent): void {
    const spec = findAdapter(catalog, event.dataTransfer.getData(ADAPTER_DRAG_TYPE));
    if (!spec) return;
    event.preventDefault();
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    addNode(editor, spec, {
      x: Math.round(x - NODE_SIZE.width / 2),
      y: Math.round(y - NODE_SIZE.height / 2),
    });
  }

  /** A line let go anywhere on a card connects too, or is told why not. */
  const finishLine: OnConnectEnd = (event, { isValid, fromNode, fromHandle, toNode }) => {
    const card = event.target instanceof Element ? event.target.closest('.react-flow__node') : null;
    const other = toNode?.id ?? card?.getAttribute('data-id');
    if (isValid || !fromNode || !other || other === fromNode.id) return;
    const link =
      fromHandle?.type === 'source'
        ? { source: fromNode.id, target: other }
        : { source: other, target: fromNode.id };
    const reason = refusalOf(link);
    if (reason) notifications.show({ color: 'yellow', title: 'Not connected', message: reason });
    else rewire(editor, 'connect', [link]);
  };

  const remove: OnDelete = ({ nodes, edges }) => {
    const ids = nodes.map((node) => node.id);
    const links = edges.filter(({ source, target }) => !ids.includes(source) && !ids.includes(target));
    rewire(editor, 'disconnect', links);
    deleteNodes(editor, ids);
  };

  return (
    <div ref={frame} className={classes.canvas}>
      <ReactFlow
        {...graph}
        aria-label="Canvas"
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        forceColorMode={useComputedColorScheme()}
        fitView={fitAtFirst}
        fitViewOptions={FIT}
        minZoom={0.1}
        maxZoom={1.5}
        selectNodesOnDrag={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        isValidConnection={(link) => refusalOf(link) === undefined}
        onConnect={(link) => rewire(editor, 'connect', [link])}
        onConnectEnd={finishLine}
        onDelete={remove}
        onDragOver={allowDrop}
        onDrop={drop}
        onKeyDown={({ key }) => {
          // React Flow's own key works from anywhere, which includes buttons in the inspector and in dialogs.
          if (key !== 'Delete' && key !== 'Backspace') return;
          const selected = (element: { selected?: boolean }): boolean => element.selected === true;
          void flow.deleteElements({
            nodes: graph.nodes?.filter(selected),
            edges: graph.edges?.filter(selected),
          });
        }}
      >
        <Background gap={20} size={1.2} />
        <Controls showInteractive={false} fitViewOptions={FIT} />
      </ReactFlow>
      {empty && (
        <div className={classes.hint}>
          <Blank
            icon={IconDragDrop}
            title="Start with a reader and a writer"
            description="Drag a Database Reader and a Database Writer here from the palette, then draw a line from one to the other."
          />
        </div>
      )}
    </div>
  );
}
