import { emptyDocument, type FlowDocument, type FlowNode } from '@headrace/core';

export function reader(id: string, stream?: string, properties: FlowNode['properties'] = {}): FlowNode {
  return { id, kind: 'source', name: id, adapter: 'DatabaseReader', properties, stream };
}

export function writer(id: string, stream?: string): FlowNode {
  return { id, kind: 'target', name: id, adapter: 'DatabaseWriter', properties: {}, stream };
}

export function documentOf(...nodes: FlowNode[]): FlowDocument {
  return { ...emptyDocument('Test'), nodes };
}
