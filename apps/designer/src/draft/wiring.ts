import { edgesOf, type FlowDocument, type FlowNode } from '@headrace/core';
import { findNode, unusedStream, updateNode } from './nodes.ts';

/** An edge, by the ids of its ends. */
export interface Link {
  source: string;
  target: string;
}

export function linksOf(document: FlowDocument): Link[] {
  return edgesOf(document.nodes).map(({ source, target }) => ({ source: source.id, target: target.id }));
}

function degrees(
  document: FlowDocument,
  link: Link,
): { outgoing: number; incoming: number; exists: boolean } {
  const links = linksOf(document);
  const outgoing = links.filter(({ source }) => source === link.source);
  return {
    outgoing: outgoing.length,
    incoming: links.filter(({ target }) => target === link.target).length,
    exists: outgoing.some(({ target }) => target === link.target),
  };
}

export function withStream({ stream: _, ...node }: FlowNode, stream: string | undefined): FlowNode {
  return stream ? { ...node, stream } : node;
}

/** Why the link cannot be made, or undefined when it can. A node is on one stream at most. */
export function refusal(document: FlowDocument, link: Link): string | undefined {
  const source = findNode(document, link.source);
  const target = findNode(document, link.target);
  if (source?.kind !== 'source' || target?.kind !== 'target') return 'Rows go from a reader to a writer.';
  const { outgoing, incoming, exists } = degrees(document, link);
  if (exists) return `${source.name} already feeds ${target.name}.`;
  if (outgoing === 0 || incoming === 0) return undefined;
  return `${source.name} and ${target.name} are on different streams. Disconnect one of them first.`;
}

/** The end that is free joins the other's stream, and so meets every node on it. */
export function connect(document: FlowDocument, link: Link): FlowDocument {
  const source = findNode(document, link.source);
  const target = findNode(document, link.target);
  if (!source || !target || refusal(document, link)) return document;
  const shared = degrees(document, link).incoming > 0 ? target.stream : source.stream;
  const stream = shared || unusedStream(document, source.name);
  const nodes = document.nodes.map((node) =>
    node === source || node === target ? withStream(node, stream) : node,
  );
  return { ...document, nodes };
}

/** One end leaves the stream: the source if that cuts no other link, and otherwise the target. */
export function disconnect(document: FlowDocument, link: Link): FlowDocument {
  const { outgoing, incoming, exists } = degrees(document, link);
  if (!exists) return document;
  return outgoing === 1 && incoming > 1
    ? updateNode(document, link.source, (node) => withStream(node, unusedStream(document, node.name)))
    : updateNode(document, link.target, (node) => withStream(node, undefined));
}
