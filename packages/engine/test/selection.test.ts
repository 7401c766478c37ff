import { expect, test } from 'vitest';
import { codesOf, errorsOf, numbers, PARTITIONED, role, setUp } from './harness.ts';

const names = (result) => (result.plan ?? result).datasets.map((dataset) => dataset.name);

test('tables load in listed order, and wildcards skip views, exclusions and receipts', async () => {
  const t =
    await setUp(`${['z', 'a_b', '"aXb"', 'tmp_1', '_headrace_receipts'].map((name) => numbers(name, 10)).join('')}
    CREATE VIEW v AS SELECT id FROM z; CREATE MATERIALIZED VIEW m AS SELECT id FROM z; CREATE TABLE nothing ()`);
  const run = await t.load(
    t.flow({ Tables: `public.z; V; m;\n ${t.source.name}.public.%;`, ExcludedTables: 'public.tmp\\\\_%' }),
  );
  expect(names(run)).toEqual([
    'public.z',
    'public.v',
    'public.m',
    'public."aXb"',
    'public.a_b',
    'public.nothing',
  ]);
  const moves = run.threads[0].history.filter((work) => work.chunk === 'all rows');
  expect(moves.map((work) => work.dataset)).toEqual(names(run));
  for (const name of names(run)) await t.expectSame(name);
  expect(names(await t.check(t.flow({ Tables: 'public.a_b' })))).toEqual(['public.a_b']);
});

test('names keep their case, quotes and reserved words', async () => {
  const table = `"Sales Dept"."order; ""x"" 100%"`;
  const t =
    await setUp(`CREATE SCHEMA "Sales Dept"; CREATE TABLE ${table} ("select" text PRIMARY KEY, "A'b\\" int, "a'b\\" int, __proto__ int);
    INSERT INTO ${table} SELECT 'k''\\' || g, g, -g, g FROM generate_series(1, 900) g; CREATE TABLE "Two" AS SELECT 1 a; CREATE TABLE two AS SELECT 2 a`);
  const run = await t.load(
    t.flow({ Tables: `"Sales Dept"."order; ""x"" 100\\%"; public."Two"; public.two`, ChunkRows: 200 }),
  );
  expect(run.datasets[0].chunks.total).toBe(5);
  for (const name of [table, '"Two"', 'two']) await t.expectSame(name);
  expect(codesOf(await t.check(t.flow({ Tables: 'public.TWO' })))).toEqual(['ambiguous-name']);
});

test('every problem is reported with a remedy, and nothing is written', async () => {
  const t = await setUp(
    numbers('orders', 1) + numbers('items', 1) + numbers('stock', 1),
    'CREATE TABLE stocks (id int)',
  );
  const run = await t.run(
    t.flow(
      { Tables: 'public.ordres; nope.%; public.items; stock', CreateSchema: false },
      { Tables: 'public.stock,public.stock' },
    ),
  );
  expect(run).toMatchObject({ state: 'HALT', refused: true });
  expect(errorsOf(run)).toMatchObject([
    { code: 'no-match', remedy: 'Did you mean public.orders?', at: { node: 'Reader', property: 'Tables' } },
    { code: 'no-match' },
    { code: 'unmapped', at: { table: 'public.items' } },
    { code: 'table-missing', remedy: expect.stringContaining('public.stocks'), at: { node: 'Writer' } },
  ]);
  expect(await t.target.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)).toEqual([
    { tablename: 'stocks' },
  ]);
});

test('partitions are read one by one at any depth, with no statistics, into one plain table', async () => {
  const t = await setUp(PARTITIONED);
  const run = await t.load(
    t.flow(
      { Tables: 'public.%', EnablePartitionAwareRead: true, ParallelThreads: 3 },
      { Tables: 'public.orders,orders ColumnMap(part=@METADATA(PartitionName))' },
    ),
  );
  await t.expectSame('(SELECT *, $$public.$$ || tableoid::regclass FROM orders)', 'orders');
  expect(run.datasets).toMatchObject([{ name: 'public.orders', status: 'IL_COMPLETED', rows: 8000 }]);
  const stored = await t.source.query(
    `SELECT 'public.' || tableoid::regclass AS name, count(*) FROM orders GROUP BY 1`,
  );
  expect(run.datasets[0].partitions).toHaveLength(5);
  for (const { name, rows, status } of run.datasets[0].partitions) {
    expect([rows, status]).toEqual([
      Number(stored.find((each) => each.name === name)?.count ?? 0),
      'completed',
    ]);
  }
  expect(
    run.threads.flatMap((thread) => thread.history.flatMap((work) => work.partition ?? [])),
  ).toHaveLength(5);
  expect(
    await t.target.query(
      `SELECT relkind, pg_get_constraintdef(k.oid) AS key FROM pg_class c JOIN pg_constraint k ON conrelid = c.oid WHERE relname = 'orders' AND contype = 'p'`,
    ),
  ).toEqual([{ relkind: 'r', key: 'PRIMARY KEY (id, region)' }]);
});

test('a grant on the root alone falls back to reading through the root', async () => {
  const t = await setUp(PARTITIONED);
  const ConnectionURL = await role(t.source, 'GRANT SELECT ON orders TO $user');
  const run = await t.load(
    t.flow({ ConnectionURL, Tables: 'orders', EnablePartitionAwareRead: true, ChunkRows: 1000 }),
  );
  expect(codesOf(run)).toEqual(['partitions-unreadable']);
  await t.expectSame('orders');
});

test('excluding a partition of a table that is read whole is an error', async () => {
  const t = await setUp(PARTITIONED);
  expect(codesOf(await t.check(t.flow({ Tables: 'orders', ExcludedTables: 'orders_0' })))).toEqual([
    'excluded-partition',
  ]);
  expect(names(await t.check(t.flow({ Tables: 'orders_0; orders_1' })))).toEqual([
    'public.orders_0',
    'public.orders_1',
  ]);
});

test('each row of an inheritance tree is read once', async () => {
  const t = await setUp(
    `${numbers('parent', 10)} CREATE TABLE child (extra int) INHERITS (parent); INSERT INTO child VALUES (11, 'c', 1)`,
  );
  expect(codesOf(await t.check(t.flow({ Tables: 'parent' })))).toEqual(['unread-children']);
  await t.load(t.flow({ Tables: 'public.%' }));
  await t.expectSame('ONLY parent', 'parent');
  await t.expectSame('child');
});

test('row-level security is an error unless a filtered copy is asked for', async () => {
  const t = await setUp(
    `${numbers('t', 10)} ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (id < 4); ${numbers('secret', 1)}`,
  );
  const ConnectionURL = await role(t.source, 'GRANT SELECT ON t TO $user');
  expect(errorsOf(await t.run(t.flow({ ConnectionURL, Tables: 'public.%' })))).toMatchObject([
    { code: 'permission-denied', at: { table: 'public.secret' } },
    { code: 'row-security', remedy: expect.stringContaining('ApplyRowSecurity') },
  ]);
  await t.load(t.flow({ ConnectionURL, Tables: 't', ApplyRowSecurity: true }));
  expect(await t.count('t')).toBe(3);
});

test('a table is never its own target', async () => {
  const t = await setUp(numbers('t', 10));
  const run = await t.run(
    t.flow(
      { Tables: 't' },
      { ConnectionURL: t.source.url.replace('127.0.0.1', 'localhost'), OnExistingData: 'truncate' },
    ),
  );
  expect(codesOf(run)).toEqual(['source-is-target']);
  await t.load(t.flow({ Tables: 't' }, { ConnectionURL: t.source.url, Tables: 'public.%,copy.%' }));
  expect(await t.source.query('SELECT (SELECT count(*) FROM t) AS t, count(*) AS copy FROM copy.t')).toEqual([
    { t: '10', copy: '10' },
  ]);
});
