import type { FlowDocument, FlowNode, PropertyValue } from '@headrace/core';

export function sameValue(a: PropertyValue | undefined, b: PropertyValue | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function mergeNode(sent: FlowNode, reply: FlowNode, current: FlowNode): FlowNode {
  const rewritten = Object.keys({ ...sent.properties, ...reply.properties }).filter(
    (key) =>
      !sameValue(sent.properties[key], reply.properties[key]) &&
      sameValue(sent.properties[key], current.properties[key]),
  );
  if (rewritten.length === 0) return current;
  const properties = { ...current.properties };
  for (const key of rewritten) {
    const value = reply.properties[key];
    if (value === undefined) delete properties[key];
    else properties[key] = value;
  }
  return { ...current, properties };
}

/**
 * The server rewrites what it saves: secrets become references. This takes those rewrites into
 * the draft, except for values that the user has changed since the save left.
 */
export function mergeReply(sent: FlowDocument, reply: FlowDocument, current: FlowDocument): FlowDocument {
  const sentNodes = new Map(sent.nodes.map((node) => [node.id, node]));
  const replyNodes = new Map(reply.nodes.map((node) => [node.id, node]));
  return {
    ...current,
    nodes: current.nodes.map((node) => {
      const [before, after] = [sentNodes.get(node.id), replyNodes.get(node.id)];
      return before && after ? mergeNode(before, after, node) : node;
    }),
    variables: current.variables.map(
      (variable) => reply.variables[sent.variables.indexOf(variable)] ?? variable,
    ),
  };
}
