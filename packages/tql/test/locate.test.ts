import { expect, test } from 'vitest';
import { parse } from './flows.ts';

const TEXT = String.raw`CREATE SOURCE s USING Reader (
  excludetables: 'a',
  Query: 'SELECT \'a\' FROM missing',
  MultiQuery: [
    {"QueryIdentifier": "low", "Query": "SELECT 1"},
    {"QueryIdentifier": "high", "Query": "SELECT \"a\"
      FROM missing"}
  ]
);`;

const catalog = [{ name: 'Reader', properties: { ExcludedTables: { aliases: ['ExcludeTables'] } } }];
const { locate } = parse(TEXT, { catalog });

test.each([
  [{}, 's USING'],
  [{ property: 'Unwritten' }, 's USING'],
  [{ property: 'QUERY' }, 'Query: '],
  [{ property: 'ExcludedTables' }, 'excludetables'],
  [{ property: 'Query', offset: "SELECT 'a' FROM ".length }, "missing',"],
  [{ property: 'MultiQuery', query: 'LOW' }, '"QueryIdentifier": "low"'],
  [{ query: 'HIGH', offset: 'SELECT "a"\n      FROM '.length }, 'missing"}'],
  [{ property: 'MultiQuery', query: 'OTHER' }, 'MultiQuery'],
])('%j is at %j', (place, expected) => {
  const { line, column } = locate({ node: 's', ...place });
  expect(TEXT.split('\n')[line - 1].slice(column - 1, column - 1 + expected.length)).toBe(expected);
});

test('a place outside every component has no position', () => {
  expect([locate({}), locate({ node: 'other' })]).toEqual([undefined, undefined]);
});
