import type { FlowDocument, FlowNode, NodeKind } from '@headrace/core';

export type Point = NonNullable<FlowNode['position']>;

export const NODE_SIZE = { width: 232, height: 96 };

const COLUMNS: Record<NodeKind, number> = { profile: -300, source: 0, target: 380 };
const ROW = 136;

/** The first place in the kind's column, from `top` down, that no node covers. */
export function freePosition(nodes: readonly FlowNode[], kind: NodeKind, top = 0): Point {
  const x = nodes.find((node) => node.kind === kind && node.position)?.position?.x ?? COLUMNS[kind];
  const taken = nodes
    .flatMap(({ position }) => (position && Math.abs(position.x - x) < NODE_SIZE.width ? [position.y] : []))
    .sort((a, b) => a - b);
  let y = top;
  for (const other of taken) if (Math.abs(other - y) < ROW) y = other + ROW;
  return { x, y };
}

/** Places the nodes that have no position: sources left, targets right, each stream on rows of its own. */
export function laidOut(document: FlowDocument): FlowDocument {
  const placed = document.nodes.filter((node) => node.position);
  const loose = document.nodes.filter((node) => !node.position);
  if (loose.length === 0) return document;
  const positions = new Map<string, Point>();
  let top = 0;
  for (const group of Map.groupBy(loose, (node) => node.stream?.toLowerCase()).values()) {
    const groupTop = top;
    for (const node of group) {
      const position = freePosition(placed, node.kind, node.kind === 'profile' ? 0 : groupTop);
      if (node.kind !== 'profile') top = Math.max(top, position.y + ROW);
      positions.set(node.id, position);
      placed.push({ ...node, position });
    }
  }
  const nodes = document.nodes.map((node) => ({
    ...node,
    position: node.position ?? positions.get(node.id),
  }));
  return { ...document, nodes };
}
