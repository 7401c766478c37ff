import { emptyDocument } from '@headrace/core';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printTql } from '../src/index.ts';
import { documentOf, EXPORTED } from './flows.ts';

const awkward = fc.constantFrom(
  "'",
  '"',
  '\\',
  '\n',
  '\r',
  '\0',
  ';',
  '--',
  '/*',
  "'''",
  '\\u0041',
  '\ud800',
  '.',
  ' ',
);
const text = fc.string({
  unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 2 })),
  maxLength: 6,
});
const name = fc.oneof(
  text,
  fc.constantFrom('orders', 'Größe', 'create', 'OUTPUT', 'admin.rows', 'true', '1a'),
);
const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const plain = { noNullPrototype: true };
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    number,
    fc.constantFrom(true, false, null, 'true', '1'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3, ...plain }),
  ),
}));
const node = fc
  .record(
    {
      kind: fc.constantFrom('source', 'target', 'profile'),
      name,
      adapter: name,
      properties: fc
        .uniqueArray(fc.tuple(name, value), { selector: ([key]) => key.toLowerCase(), maxLength: 4 })
        .map(Object.fromEntries),
      stream: name,
      position: fc.record({ x: number, y: number }, plain),
    },
    { requiredKeys: ['kind', 'name', 'adapter', 'properties'], ...plain },
  )
  .filter(({ kind, stream }) => kind !== 'profile' || stream === undefined);

test('any document is read back as it was printed, but for its ids', async () => {
  const variables = fc.array(fc.record({ name, value: text }, plain), { maxLength: 2 });
  await fc.assert(
    fc.property(name, fc.array(node, { maxLength: 4 }), variables, (flowName, nodes, variables) => {
      const document = { ...emptyDocument(flowName), nodes, variables };
      const read = documentOf(printTql(document));
      expect({ ...read, nodes: read.nodes.map(({ id: _, ...rest }) => rest) }).toEqual(document);
    }),
    { numRuns: 500 },
  );
});

test('comments and statements without effect survive, each in its place', () => {
  const document = documentOf(EXPORTED);
  const printed = printTql(document);
  expect(documentOf(printed)).toEqual(document);
  expect(printed).toMatch(/^## exported\nSTOP APPLICATION shop.Migrate;/);
  expect(printed).toContain(
    "CREATE FLOW Reading;\n\n/* Two lines\n   of comment; with a ' */\nCREATE SOURCE",
  );
  expect(printed).toContain('  -- parents last\n  Tables:');
  expect(printed).toContain("  -- FetchSize: 10,\n  Password: '$shop.pw'\n  -- Query: 'SELECT 1'\n)");
  expect(printed).toMatch(/-- before the end\nEND APPLICATION Migrate;\n\nDEPLOY .*\nSTART Migrate;\n$/);
});

test('a comment put between any two tokens is kept, and changes nothing', () => {
  const behaviour = ({ nodes }) => nodes.map(({ tql: _, ...rest }) => rest);
  const flow =
    "USE n ; CREATE APPLICATION a WITH ENCRYPTION ; CREATE PROPERTYVARIABLE v = 'x' ; CREATE FLOW f ; CREATE SOURCE s USING R ( a : [ { b : 1 } ] , c : 2 ) OUTPUT TO s ; END FLOW f ; END APPLICATION a ; START a ;";
  const tokens = flow.split(' ');
  for (let at = 0; at <= tokens.length; at++) {
    for (const comment of ['-- kept\n', '/* kept */']) {
      const printed = printTql(documentOf(tokens.toSpliced(at, 0, comment).join(' ')));
      expect(printed.match(/kept/g)).toHaveLength(1);
      expect(behaviour(documentOf(printed))).toEqual(behaviour(documentOf(flow)));
    }
  }
});

test('a comment outlives its property', () => {
  const document = documentOf('CREATE SOURCE s USING R (\n-- why\na: 1);');
  expect(printTql({ ...document, nodes: [{ ...document.nodes[0], properties: {} }] })).toContain('-- why');
});

test.each([
  'CREATE SOURCE x USING R ();',
  'USE a; CREATE SOURCE x USING R ();',
  '-- a\rCREATE SOURCE x USING R ();',
  '; CREATE SOURCE x USING R ()',
  '/* open',
  "USE 'open",
])('the remark %j cannot change what the flow does', (remark) => {
  const printed = printTql({ ...emptyDocument('a'), tql: { above: [remark], clauses: remark } });
  expect(documentOf(printed)).toMatchObject({ name: 'a', nodes: [] });
});
