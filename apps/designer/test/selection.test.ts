import type { TableListing } from '@headrace/core';
import { expect, test } from 'vitest';
import { problemsByRow, readQueries, withQueries } from '../src/queries/query-rows.ts';
import { selectionOf, splitEntries } from '../src/tables/table-selection.ts';
import { reader } from './documents.ts';

function listed(table: string, kind: TableListing['kind'] = 'table'): TableListing {
  return { schema: 'shop', table, name: `shop.${table}`, kind, estimatedRows: null, partitions: 0 };
}

test('entries keep their own text', () => {
  expect(splitEntries(' shop."a;b" ;; Shop.T\\_% ;shop.c KeyColumns(a, b); "open')).toEqual([
    'shop."a;b"',
    'Shop.T\\_%',
    'shop.c KeyColumns(a, b)',
    '"open',
  ]);
});

test('wildcards skip views, and a name outranks a wildcard', () => {
  const tables = [listed('a'), listed('b'), listed('v', 'view')];
  const { entryOf, matches } = selectionOf(['db.SHOP.A', 'shop.%', 'shop.gone'], tables);
  expect(tables.map((table) => entryOf.get(table)?.entry)).toEqual(['db.SHOP.A', 'shop.%', undefined]);
  expect([...matches.values()]).toEqual([1, 2, 0]);
});

test('each query gets its own problems, and a clash goes to the later one', () => {
  const rows = [
    ['a', 'SELECT 1', '1'],
    ['', '', ''],
    ['A', 'SELECT 2', '1'],
  ].map(([identifier = '', sql = '', priority = ''], key) => ({ key, identifier, sql, priority }));
  expect(problemsByRow(rows).map((problems) => problems.map(({ code }) => code))).toEqual([
    [],
    ['bad-query-identifier', 'empty-query'],
    ['duplicate-query-identifier', 'duplicate-query-priority'],
  ]);
});

test('a reader with both Query and MultiQuery is saved with one list', () => {
  const node = reader('r', 's', {
    query: 'SELECT 1',
    multiquery: '[{"queryidentifier": "b", "Query": "SELECT 2"}]',
  });
  expect(withQueries(node, readQueries(node) ?? []).properties).toEqual({
    multiquery: [
      { QueryIdentifier: 'QUERY', Query: 'SELECT 1' },
      { QueryIdentifier: 'B', Query: 'SELECT 2' },
    ],
  });
});
