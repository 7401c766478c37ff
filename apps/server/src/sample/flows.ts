import { endpointOf } from '@headrace/connectors/catalog';
import type { PrivatePostgres } from '@headrace/connectors/private-postgres';
import {
  emptyDocument,
  type FlowDocument,
  type FlowNode,
  printQueryList,
  savedSecretReference,
} from '@headrace/core';

export const SOURCE_DATABASE = 'sample_source';
export const TARGET_DATABASE = 'sample_target';
/** The id under which each sample flow holds the sample's password. */
export const SECRET_ID = 'sample';

type Login = Pick<PrivatePostgres, 'host' | 'port' | 'user'>;
type Properties = FlowNode['properties'];

const QUERIES = [
  {
    identifier: 'RECENT_SALES',
    priority: 1,
    sql: "SELECT *\nFROM shop.sales\nWHERE sold_on >= DATE '2025-01-01'",
  },
  {
    identifier: 'WEB_SALES',
    priority: 2,
    sql: `SELECT s.id, s.sold_on, p.name AS product, s.quantity, s.amount
FROM shop.sales s
JOIN shop.products p ON p.id = s.product_id
WHERE s.channel = 'web'`,
  },
  {
    identifier: 'REVENUE_BY_REGION',
    priority: 3,
    sql: `SELECT r.name AS region, s.channel, count(*) AS sales, sum(s.amount) AS revenue
FROM shop.sales s
JOIN shop.stores t ON t.id = s.store_id
JOIN shop.regions r ON r.id = t.region_id
GROUP BY r.name, s.channel`,
  },
  {
    identifier: 'FRAGILE_PRODUCTS',
    sql: `SELECT id, name, category, price\nFROM shop.products\nWHERE details @> '{"fragile": true}'`,
  },
];

function sampleFlow(login: Login, name: string, selection: Properties, mapping: string): FlowDocument {
  const connection = (database: string): Properties => ({
    ConnectionURL: `jdbc:postgresql://${endpointOf(login)}/${database}`,
    Username: login.user,
    Password: savedSecretReference(SECRET_ID),
  });
  const reading = { ParallelThreads: 4, CreateSchema: true, QuiesceOnILCompletion: true };
  return {
    ...emptyDocument(name),
    nodes: [
      {
        id: 'reader',
        kind: 'source',
        name: 'ShopReader',
        adapter: 'DatabaseReader',
        properties: { ...connection(SOURCE_DATABASE), ...selection, ...reading },
        stream: 'ShopRows',
        position: { x: 80, y: 120 },
      },
      {
        id: 'writer',
        kind: 'target',
        name: 'WarehouseWriter',
        adapter: 'DatabaseWriter',
        properties: { ...connection(TARGET_DATABASE), Tables: mapping, OnExistingData: 'replace' },
        stream: 'ShopRows',
        position: { x: 480, y: 120 },
      },
    ],
  };
}

/** In the order of their creation, so the last heads the list. */
export function sampleFlows(login: Login): { id: string; document: FlowDocument }[] {
  const queries = { MultiQuery: printQueryList(QUERIES) };
  const tables = {
    Tables: 'shop.sales; shop.products; shop.stores; shop.regions',
    EnablePartitionAwareRead: true,
  };
  return [
    { id: 'sample-queries', document: sampleFlow(login, 'Sample labeled queries', queries, '%,reports.%') },
    {
      id: 'sample-partitions',
      document: sampleFlow(login, 'Sample partition-aware load', tables, 'shop.%,warehouse.%'),
    },
  ];
}

/** Points the URLs of the sample's databases at its present port. Undefined if they all do already. */
export function withSamplePort(document: FlowDocument, port: number): FlowDocument | undefined {
  const address = new RegExp(
    `(?<=[/@]127\\.0\\.0\\.1:)\\d+(?=/(${SOURCE_DATABASE}|${TARGET_DATABASE})\\b)`,
    'g',
  );
  const before = JSON.stringify(document);
  const after = before.replace(address, String(port));
  return after === before ? undefined : JSON.parse(after);
}
