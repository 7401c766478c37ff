import type { FlowNode } from './document.ts';

type Wired = Pick<FlowNode, 'kind' | 'stream'>;

/** A source and a target are connected when they name the same stream. */
export function edgesOf<Node extends Wired>(nodes: readonly Node[]): { source: Node; target: Node }[] {
  const streamOf = (node: Wired): string | undefined => node.stream?.toLowerCase() || undefined;
  const readers = Map.groupBy(
    nodes.filter((node) => node.kind === 'target' && streamOf(node)),
    streamOf,
  );
  return nodes
    .filter((node) => node.kind === 'source')
    .flatMap((source) => (readers.get(streamOf(source)) ?? []).map((target) => ({ source, target })));
}
