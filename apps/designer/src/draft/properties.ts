import { catalog } from '@headrace/connectors/catalog';
import {
  type AdapterSpec,
  type FlowNode,
  findAdapter,
  type PropertyValue,
  propertyName,
} from '@headrace/core';

export function specOf(node: FlowNode): AdapterSpec | undefined {
  return findAdapter(catalog, node.adapter);
}

/** Every key under which the node spells a property. The last one counts. */
function keysOf(node: FlowNode, name: string): string[] {
  const spec = specOf(node);
  return Object.keys(node.properties).filter((key) => ((spec && propertyName(spec, key)) ?? key) === name);
}

export function readProperty(node: FlowNode, name: string): PropertyValue | undefined {
  const key = keysOf(node, name).at(-1);
  return key === undefined ? undefined : node.properties[key];
}

/** Keeps the spelling and the position of a key that is there. `undefined` removes the property. */
export function withProperty(node: FlowNode, name: string, value: PropertyValue | undefined): FlowNode {
  const keys = keysOf(node, name);
  const properties = { ...node.properties };
  if (value !== undefined) properties[keys.pop() ?? name] = value;
  for (const key of keys) delete properties[key];
  return { ...node, properties };
}

/** A value as an input shows it. */
export function textOf(value: PropertyValue | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value, null, 2) : String(value);
}
