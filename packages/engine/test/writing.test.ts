import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tableChecksum } from '@headrace/testkit';
import { expect, test } from 'vitest';
import {
  codesOf,
  database,
  errorsOf,
  numbers,
  PARTITIONED,
  proxied,
  reader,
  role,
  setUp,
  until,
  writer,
} from './harness.ts';

test('a ColumnMap renames, repeats and adds columns, and the rest match by name', async () => {
  const t = await setUp(
    numbers('t', 3),
    'CREATE TABLE u ("ID" bigint, text text, again text, origin text, region text, note text, other int DEFAULT 7)',
  );
  const Tables = `public.t,public.u COLUMNMAP(text=BODY\n, again=body, origin=@METADATA(TableName), region=$REGION, note='it''s; a, (b)\\N')`;
  await t.load(t.flow({ Tables: 't' }, { Tables }));
  await t.expectSame(
    `(SELECT id, body, body AS again, 'public.t', E'north\\tern', $$it's; a, (b)\\N$$, 7 FROM t)`,
    'u',
  );
});

test('columns match by position only when no name contradicts it', async () => {
  const t = await setUp(
    numbers('t', 3),
    `CREATE TABLE swapped (BODY text, Id bigint); CREATE TABLE renamed (id bigint, text text);
    CREATE TABLE wrong (text text, id bigint); CREATE TABLE short (id bigint); CREATE TABLE needy (id bigint, body text, more int NOT NULL)`,
  );
  const run = await t.load(t.flow({ Tables: 't' }, { Tables: 't,swapped; t,renamed' }));
  expect(codesOf(run)).toEqual(['matched-by-position']);
  await t.expectSame('t', '(SELECT id, body FROM swapped)');
  await t.expectSame('t', 'renamed');
  const refused = await t.check(
    t.flow({ Tables: 't' }, { Tables: 't,wrong; t,short; t,needy; t,renamed ColumnMap(txet=body)' }),
    { fresh: true },
  );
  expect(codesOf(refused)).toEqual(
    expect.arrayContaining(['columns-contradict', 'column-missing', 'column-unfed', 'unknown-column']),
  );
});

test('identity values are kept, generated columns recomputed, and sequences moved on', async () => {
  const columns =
    'id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n serial, twice int GENERATED ALWAYS AS (id * 2) STORED';
  const computed = 'CREATE TABLE computed (one int GENERATED ALWAYS AS (1) STORED)';
  const t = await setUp(
    `CREATE TABLE t (${columns}); INSERT INTO t (id, n) OVERRIDING SYSTEM VALUE VALUES (0, 5), (7, 900), (40, 1);
    ${computed}; INSERT INTO computed DEFAULT VALUES; INSERT INTO computed DEFAULT VALUES`,
    `CREATE TABLE t (${columns}); ${computed}`,
  );
  await t.load(t.flow({ Tables: 't; computed' }, { Tables: 't,t; t,plain; computed,computed' }));
  for (const table of ['t', 'plain']) await t.expectSame('t', table);
  await t.expectSame('computed');
  expect(await t.target.query('INSERT INTO t DEFAULT VALUES RETURNING *')).toEqual([
    { id: '41', n: '901', twice: '82' },
  ]);
});

test('a target with partitions of its own is truncated and loaded', async () => {
  const t = await setUp(
    PARTITIONED,
    `CREATE TABLE orders (id bigint, region int, body text) PARTITION BY RANGE (id);
    CREATE TABLE low PARTITION OF orders FOR VALUES FROM (MINVALUE) TO (100); CREATE TABLE high PARTITION OF orders DEFAULT;
    INSERT INTO orders VALUES (-1, 0, 'old')`,
  );
  await t.load(
    t.flow(
      { Tables: 'orders', EnablePartitionAwareRead: true, ParallelThreads: 2 },
      { OnExistingData: 'truncate' },
    ),
  );
  await t.expectSame('orders');
  expect(await t.count('low')).toBe(99);
});

test('a trigger may route rows to child tables, but not discard them', async () => {
  const t = await setUp(
    numbers('t', 10),
    `CREATE TABLE routed (id bigint, body text); CREATE TABLE child () INHERITS (routed); CREATE TABLE picky (LIKE routed);
    CREATE FUNCTION route() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO child VALUES (NEW.*); RETURN NULL; END';
    CREATE FUNCTION pick() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN CASE WHEN NEW.id <> 6 THEN NEW END; END';
    CREATE TRIGGER route BEFORE INSERT ON routed FOR EACH ROW EXECUTE FUNCTION route();
    CREATE TRIGGER pick BEFORE INSERT ON picky FOR EACH ROW EXECUTE FUNCTION pick()`,
  );
  const run = await t.run(t.flow({ Tables: 't' }, { Tables: 't,routed; t,picky' }));
  expect(errorsOf(run)).toMatchObject([{ at: { table: 'public.picky', row: 'id=6' } }]);
  await t.expectSame('t', 'routed');
});

test('OnExistingData decides what a new load does with rows already there', async () => {
  const t = await setUp(
    `${numbers('t', 10, '')} CREATE TABLE none (id int)`,
    `${numbers('t', 3, '')} CREATE TABLE none AS SELECT 1 AS id`,
  );
  const flow = (OnExistingData) => t.flow({ Tables: 't; none' }, { OnExistingData });
  expect(codesOf(await t.run(flow('fail')))).toEqual(['table-not-empty', 'table-not-empty']);
  await t.load(flow(''));
  expect(await t.count('t')).toBe(13);
  expect(await t.load(flow(''))).toMatchObject({ alreadyLoaded: true, rows: 10 });
  expect(await t.run(flow(''), { fresh: true })).toMatchObject({
    refused: true,
    problems: [{ code: 'loaded-before' }, { code: 'loaded-before' }],
  });
  expect((await t.load(flow(''))).alreadyLoaded).toBe(true);
  await t.load(flow('append'), { fresh: true });
  expect(await t.count('t')).toBe(23);
  await t.load(flow('truncate'), { fresh: true });
  expect([await t.count('t'), await t.count('none'), await t.count('_headrace_receipts')]).toEqual([
    10, 0, 2,
  ]);
});

test('a replaced table keeps its old rows until the new ones are complete', async () => {
  const t = await setUp(numbers('t', 4000), `CREATE TABLE t (old text); INSERT INTO t VALUES ('kept')`);
  const [read, write] = [{ Tables: 't', ChunkRows: 1000 }, { OnExistingData: 'replace' }];
  await t.interrupt(read, write, 2);
  expect(await t.target.query('TABLE t')).toEqual([{ old: 'kept' }]);
  const run = await t.load(t.flow(read, write));
  expect(run.threads[0].completed).toBe(3);
  await t.expectSame('t');
  expect(
    await t.target.query(`SELECT indexname FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1`),
  ).toEqual([{ indexname: '_headrace_receipts_pkey' }, { indexname: 't_pkey' }]);
  await t.target.query('CREATE VIEW v AS TABLE t');
  expect(codesOf(await t.run(t.flow(read, write), { fresh: true }))).toEqual(['has-dependents']);
});

test('ignorable rows are skipped, counted and kept, and other errors still halt', async () => {
  const t = await setUp(
    numbers('t', 30000),
    `CREATE TABLE t (id bigint PRIMARY KEY CHECK (id <> 20000), body text);
    INSERT INTO t SELECT g, 'old' FROM generate_series(1, 9000) g`,
  );
  const flow = (IgnorableExceptionCode) => t.flow({ Tables: 't', ChunkRows: 0 }, { IgnorableExceptionCode });
  expect(errorsOf(await t.run(flow('')))).toMatchObject([
    { remedy: expect.stringContaining('DUPLICATE_ROW_EXISTS'), at: { row: 'id=1' } },
  ]);
  expect(errorsOf(await t.run(flow('DUPLICATE_ROW_EXISTS')))).toMatchObject([{ at: { row: 'id=20000' } }]);
  const run = await t.load(flow('DUPLICATE_ROW_EXISTS, 23514'));
  expect([run.rows, run.skippedRows, await t.count('t'), await t.count(`t WHERE body = 'old'`)]).toEqual([
    30000, 9001, 29999, 9000,
  ]);
  const files = (await readdir(t.rejectsDirectory, { recursive: true })).filter((name) =>
    name.endsWith('.jsonl'),
  );
  expect(files).toHaveLength(1);
  const kept = (await readFile(join(t.rejectsDirectory, files[0]), 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(new Set(kept.map(({ row }) => row.id)).size).toBe(9001);
  expect(kept.at(-1)).toMatchObject({
    table: 'public.t',
    reason: expect.stringContaining('t_id_check'),
    row: { id: '20000' },
  });
});

test('TABLE_NOT_FOUND skips a table whose target is missing', async () => {
  const t = await setUp(numbers('a', 1) + numbers('b', 1), 'CREATE TABLE a (id bigint, body text)');
  expect(
    codesOf(
      await t.load(
        t.flow({ Tables: 'a; b', CreateSchema: false }, { IgnorableExceptionCode: 'TABLE_NOT_FOUND' }),
      ),
    ),
  ).toEqual(['table-skipped']);
  await t.expectSame('a');
});

test('several writers share one read, and one that fails does not stop the other', async () => {
  const t = await setUp(numbers('t', 20000));
  const second = await database('CREATE TABLE t (id bigint CHECK (id <> 15000), body text)');
  const counting = await proxied(t.source);
  const flow = [
    reader(counting.url, { Tables: 't', ChunkRows: 2000, ParallelThreads: 2 }),
    writer(t.target.url),
    writer(second.url, {}, 'Second'),
  ];
  const run = await t.run(flow);
  expect(errorsOf(run)).toMatchObject([{ at: { node: 'Second', row: 'id=15000' } }]);
  expect(run.datasets[0].feeds).toMatchObject([
    { writer: 'Writer', work: 'completed', rows: 20000 },
    { writer: 'Second', work: 'failed' },
  ]);
  expect(counting.bytes()).toBeLessThan(20000 * 55 * 1.5);
  await t.expectSame('t');
  await second.query('ALTER TABLE t DROP CONSTRAINT t_id_check');
  await t.load(flow);
  await t.expectSame('t');
  expect(await tableChecksum(second, 't')).toEqual(await tableChecksum(t.source, 't'));
});

test('several readers fill one table, which is cleared once', async () => {
  const t = await setUp(numbers('t', 3000), numbers('t', 5));
  const other = await database(`${numbers('t', 3000)} UPDATE t SET id = -id; ANALYZE t`);
  const read = { Tables: 't', ChunkRows: 500, ParallelThreads: 2 };
  const run = await t.load([
    reader(t.source.url, read),
    reader(other.url, read, 'Other'),
    writer(t.target.url, { OnExistingData: 'truncate', ParallelThreads: 1 }),
  ]);
  await t.expectSame('(TABLE t UNION ALL SELECT -id, body FROM t)', 't');
  expect(run.threads.map((thread) => thread.completed)).toEqual([13, 0, 0, 0]);
});

test('without QuiesceOnILCompletion a run that may stay open does', async () => {
  const t = await setUp(numbers('t', 3));
  const run = t.start(t.flow({ Tables: 't' }), { holdOpen: true });
  await until(() => run.snapshot().phase === 'loaded');
  expect(run.snapshot()).toMatchObject({ state: 'RUNNING', datasets: [{ status: 'IL_COMPLETED' }] });
  run.stop();
  expect((await run.done).state).toBe('STOPPED');
  await t.load(t.flow({ Tables: 't', QuiesceOnILCompletion: true }), { holdOpen: true });
});

test('connections do not grow with the number of writers', async () => {
  const tables = Array.from({ length: 12 }, (_, index) => `t${index}`);
  const t = await setUp(tables.map((name) => numbers(name, 600)).join(''));
  const url = await role(
    t.target,
    'GRANT CREATE ON SCHEMA public TO $user; ALTER ROLE $user CONNECTION LIMIT 7',
  );
  const writers = tables.map((name) => writer(url, { Tables: `${name},${name}` }, name));
  const run = await t.load([
    reader(t.source.url, { Tables: 'public.%', ChunkRows: 200, ParallelThreads: 2 }),
    ...writers,
  ]);
  expect([run.rows, run.problems]).toEqual([7200, []]);
});
