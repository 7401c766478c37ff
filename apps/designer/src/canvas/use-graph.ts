import { edgesOf } from '@headrace/core';
import type { Edge, EdgeChange, Node, NodeChange, ReactFlowProps } from '@xyflow/react';
import { useMemo, useState } from 'react';
import { NODE_SIZE, type Point } from '../draft/layout.ts';
import { specOf } from '../draft/properties.ts';
import { useDraft, useEditor, useView } from '../editor/editor-context.ts';
import { useLiveRun } from '../runs/live-run.ts';

type Graph = Pick<ReactFlowProps, 'nodes' | 'edges' | 'onNodesChange' | 'onEdgesChange'>;

/** A card reads its node from the draft itself. */
const NO_DATA = {};

function reselected(selected: string[], changes: readonly (NodeChange | EdgeChange)[]): string[] {
  return changes.reduce((ids, change) => {
    if (change.type !== 'select') return ids;
    const others = ids.filter((id) => id !== change.id);
    return change.selected ? [...others, change.id] : others;
  }, selected);
}

/** The draft as React Flow's nodes and edges. A drag reaches the draft only when it ends. */
export function useGraph(): Graph {
  const { draft, view } = useEditor();
  const flowNodes = useDraft((state) => state.document.nodes);
  const selectedNodes = useView((state) => state.selectedNodes);
  const selectedEdges = useView((state) => state.selectedEdges);
  const loading = useLiveRun((live) => live?.snapshot.phase === 'loading');
  const [dragged, setDragged] = useState<ReadonlyMap<string, Point>>();

  const nodes = useMemo(
    () =>
      flowNodes.map(
        (node): Node => ({
          id: node.id,
          type: 'card',
          data: NO_DATA,
          position: dragged?.get(node.id) ?? node.position ?? { x: 0, y: 0 },
          ...NODE_SIZE,
          measured: NODE_SIZE,
          selected: selectedNodes.includes(node.id),
          ariaLabel: `${specOf(node)?.label ?? node.adapter} ${node.name}`,
        }),
      ),
    [flowNodes, dragged, selectedNodes],
  );

  const edges = useMemo(
    () =>
      edgesOf(flowNodes).map(({ source, target }): Edge => {
        const id = `${source.id} to ${target.id}`;
        return {
          id,
          type: 'link',
          source: source.id,
          target: target.id,
          animated: loading,
          selected: selectedEdges.includes(id),
          ariaLabel: `${source.name} feeds ${target.name}`,
        };
      }),
    [flowNodes, selectedEdges, loading],
  );

  return {
    nodes,
    edges,
    onEdgesChange(changes) {
      view.setState((state) => ({ selectedEdges: reselected(state.selectedEdges, changes.toArray()) }));
    },
    onNodesChange(changes) {
      view.setState((state) => ({ selectedNodes: reselected(state.selectedNodes, changes.toArray()) }));
      const moves = changes.getByType('position');
      if (moves.length === 0) return;
      const positions = new Map(
        moves.flatMap(({ id, position }) =>
          position ? [[id, { x: Math.round(position.x), y: Math.round(position.y) }] as const] : [],
        ),
      );
      if (moves.some((move) => move.dragging)) return setDragged(positions);
      setDragged(undefined);
      draft.edit((document) => ({
        ...document,
        nodes: document.nodes.map((node) =>
          positions.has(node.id) ? { ...node, position: positions.get(node.id) } : node,
        ),
      }));
    },
  };
}
