import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { fail } from './problem.ts';

export const DOCUMENT_VERSION = 1;

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A property as the user wrote it. The adapter's spec gives it meaning. */
export type PropertyValue = Json;

export type NodeKind = 'source' | 'target' | 'profile';

/** A comment with its markers, or a statement without behaviour (such as `USE shop;`), as written in TQL. */
export type Remark = string;

/** What a component's TQL holds besides its behaviour. Only the parser and the printer read it. */
export interface NodeTql {
  above?: Remark[];
  /** Comments among the properties. One that names no property follows them all. */
  comments?: { text: string; property?: string }[];
  /** The adapter's `VERSION`. */
  version?: string;
  /** The `CREATE FLOW` block around the component. */
  block?: string;
}

/** What an application's TQL holds besides its behaviour. */
export interface DocumentTql {
  above?: Remark[];
  /** The clauses after the application's name, such as `RECOVERY 5 SECOND INTERVAL`. */
  clauses?: string;
  beforeEnd?: Remark[];
  afterEnd?: Remark[];
}

export interface FlowNode {
  /** Stable while the node is renamed. Problems and metrics refer to it. */
  id: string;
  kind: NodeKind;
  /** Progress is recorded under this name. */
  name: string;
  adapter: string;
  properties: Record<string, PropertyValue>;
  /** The stream that a source feeds or a target reads. Streams ignore case. */
  stream?: string;
  position?: { x: number; y: number };
  tql?: NodeTql;
}

export interface FlowVariable {
  name: string;
  value: string;
  tql?: Pick<NodeTql, 'above'>;
}

/** The one form of a flow. Canvas, forms and TQL are views of it. */
export interface FlowDocument {
  version: typeof DOCUMENT_VERSION;
  name: string;
  nodes: FlowNode[];
  variables: FlowVariable[];
  tql?: DocumentTql;
}

const name = z.string().max(LIMITS.nameLength);

const remarks = z.array(z.string()).optional();

const nodeTqlShape = z.strictObject({
  above: remarks,
  comments: z.array(z.strictObject({ text: z.string(), property: name.optional() })).optional(),
  version: name.optional(),
  block: name.optional(),
});

const variableShape = z.strictObject({
  name,
  value: z.string(),
  tql: nodeTqlShape.pick({ above: true }).optional(),
});

const nodeShape = z.strictObject({
  id: name.min(1),
  kind: z.enum(['source', 'target', 'profile']),
  name,
  adapter: name,
  properties: z
    .record(name, z.json())
    .refine((properties) => Object.keys(properties).length <= LIMITS.propertiesPerNode, {
      error: `a component has at most ${LIMITS.propertiesPerNode} properties`,
    }),
  stream: name.optional(),
  position: z.strictObject({ x: z.number(), y: z.number() }).optional(),
  tql: nodeTqlShape.optional(),
});

const documentShape: z.ZodType<FlowDocument> = z.strictObject({
  version: z.literal(DOCUMENT_VERSION),
  name,
  nodes: z
    .array(nodeShape)
    .max(LIMITS.nodes)
    .refine((nodes) => new Set(nodes.map((node) => node.id)).size === nodes.length, {
      error: 'two components have the same id',
    }),
  variables: z.array(variableShape).max(LIMITS.variables),
  tql: z
    .strictObject({ above: remarks, clauses: z.string().optional(), beforeEnd: remarks, afterEnd: remarks })
    .optional(),
});

/** Levels from the document down to a property's value. */
const PROPERTY_DEPTH = 4;

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1));
}

/** The gate that every document from outside passes: the API, the store and the TQL parser. */
export function restoreDocument(input: unknown): FlowDocument {
  if (nestsDeeperThan(input, PROPERTY_DEPTH + LIMITS.nesting)) {
    fail('flow-too-deep', `A property nests more than ${LIMITS.nesting} levels deep.`, 'Flatten the value.');
  }
  if (new TextEncoder().encode(JSON.stringify(input)).length > LIMITS.flowBytes) {
    fail('flow-too-large', `The flow is over ${LIMITS.flowBytes >> 20} MB.`, 'Split it into several flows.');
  }
  const version = (input as { version?: unknown } | null | undefined)?.version;
  if (typeof version === 'number' && version > DOCUMENT_VERSION) {
    fail('flow-too-new', `The flow has format version ${version}.`, 'Open it with a newer Headrace.');
  }
  const result = documentShape.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  return fail(
    'flow-malformed',
    `The flow is not valid at ${issue?.path.join('.') || 'its top level'}: ${issue?.message}.`,
    'Correct that part, or split a very large flow into several.',
  );
}

export function emptyDocument(flowName: string): FlowDocument {
  return { version: DOCUMENT_VERSION, name: flowName, nodes: [], variables: [] };
}
