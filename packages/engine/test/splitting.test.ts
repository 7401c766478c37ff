import { expect, test } from 'vitest';
import { numbers, PARTITIONED, proxied, setUp, until } from './harness.ts';

const KEYS = {
  sparse: [
    'k bigint PRIMARY KEY',
    'CASE WHEN g < 3000 THEN g ELSE 9223372036854770000 + g END',
    'key ranges on k',
  ],
  adjacent: ['k numeric PRIMARY KEY', '9007199254740992 + g', 'key ranges on k'],
  words: [
    'k text COLLATE "und-x-icu" PRIMARY KEY',
    `(ARRAY['a', 'B', 'é', 'Z ', ' ', ''''])[g % 6 + 1] || g || repeat(' ', g % 2)`,
    'key ranges on k',
  ],
  uuids: ['k uuid PRIMARY KEY', 'md5(g::text)::uuid', 'key ranges on k'],
  moments: [
    'k timestamptz PRIMARY KEY',
    `timestamptz '2024-11-03 05:00+00' + g * interval '1 microsecond'`,
    'key ranges on k',
  ],
  pairs: ['a int, k int, PRIMARY KEY (a, k)', 'g / 3500, g', 'key ranges on a, k'],
  nullable: ['k int UNIQUE', 'CASE WHEN g % 10 > 0 THEN g END', 'key ranges on k'],
  keyless: ['k int', 'g % 7', 'block ranges'],
};

test('ranges cover each row once, whatever the key', async () => {
  const tables = Object.entries(KEYS);
  const t = await setUp(
    tables
      .map(
        ([name, [columns, values]]) =>
          `CREATE TABLE ${name} (${columns}); INSERT INTO ${name} SELECT ${values} FROM generate_series(1, 4000) g`,
      )
      .join(';'),
  );
  const flow = t.flow({ Tables: Object.keys(KEYS).join(';'), ChunkRows: 500, ParallelThreads: 3 });
  expect((await t.check(flow)).plan.datasets.map((dataset) => dataset.split)).toEqual(
    tables.map(([, [, , split]]) => split),
  );
  const run = await t.load(flow);
  for (const [name] of tables) await t.expectSame(name);
  for (const { chunks } of run.datasets) expect(chunks.total).toBeGreaterThanOrEqual(8);
  expect(Math.max(...run.threads.flatMap((thread) => thread.history.map((work) => work.rows)))).toBeLessThan(
    1000,
  );
});

test('large tables and partitions split by themselves, unless ChunkRows is 0', async () => {
  const t = await setUp(
    `${PARTITIONED} INSERT INTO orders SELECT g, 0, md5(g::text) FROM generate_series(10000, 90000) g`,
  );
  const chunks = async (more) =>
    (await t.check(t.flow({ Tables: 'orders', ParallelThreads: 4, ...more }))).plan.datasets[0];
  expect((await chunks({})).chunks).toBeGreaterThan(4);
  expect(await chunks({ EnablePartitionAwareRead: true })).toMatchObject({
    partitions: 5,
    split: 'partitions, key ranges on id, region',
  });
  expect((await chunks({ EnablePartitionAwareRead: true, ChunkRows: 0 })).chunks).toBe(5);
  expect((await chunks({ ChunkRows: 0 })).chunks).toBe(1);
});

test('block ranges are used only under one snapshot, where the target may be cleared', async () => {
  const t = await setUp(
    `${numbers('keyless', 30000, '')} CREATE TABLE scattered AS SELECT * FROM keyless ORDER BY body; ALTER TABLE scattered ADD PRIMARY KEY (id); ANALYZE`,
    `CREATE SCHEMA used; ${numbers('used.keyless', 1, '')} ${numbers('used.scattered', 1, '')}`,
  );
  const splits = async (read, write) =>
    (
      await t.check(t.flow({ Tables: 'keyless; scattered', ChunkRows: 5000, ...read }, write))
    ).plan.datasets.map((dataset) => dataset.split);
  expect(await splits({}, {})).toEqual(['block ranges', 'block ranges']);
  expect(await splits({ ConsistentSnapshot: false }, {})).toEqual(['whole', 'key ranges on id']);
  expect(await splits({}, { Tables: '%,used.%' })).toEqual(['whole', 'key ranges on id']);
  expect(await splits({ Tables: 'keyless KeyColumns(ID)' }, { Tables: '%,used.%' })).toEqual([
    'key ranges on id',
  ]);
});

test('block ranges through a partitioned root cover every partition', async () => {
  const t = await setUp(`${PARTITIONED} ALTER TABLE orders DROP CONSTRAINT orders_pkey`);
  expect(
    (await t.load(t.flow({ Tables: 'orders', ChunkRows: 1000, ParallelThreads: 2 }))).datasets[0].chunks
      .total,
  ).toBe(8);
  await t.expectSame('orders');
});

test('all threads read one point in time while the source changes', async () => {
  const t = await setUp(
    `${numbers('a', 20000)} ${numbers('b', 20000, '')} CREATE TABLE before AS SELECT * FROM a`,
  );
  const slow = await proxied(t.source, { bytesPerSecond: 500_000 });
  const run = t.start(
    t.flow({ ConnectionURL: slow.url, Tables: 'a; b', ChunkRows: 2000, ParallelThreads: 2 }),
  );
  await until(() => run.snapshot().rows > 0);
  await t.source.query(
    'UPDATE a SET id = -id; DELETE FROM b WHERE id % 2 = 0; INSERT INTO b VALUES (0, NULL)',
  );
  await until(() => run.snapshot().etaSeconds > 0);
  const live = run.snapshot();
  expect(live).toMatchObject({
    state: 'RUNNING',
    estimatedRows: 40000,
    datasets: [{ status: 'IL_INPROGRESS' }, { status: 'SCHEMACREATION_COMPLETED' }],
  });
  expect(live.bytesPerSecond).toBeGreaterThan(0);
  expect(await run.done).toMatchObject({
    state: 'COMPLETED',
    rows: 40000,
    consistency: { level: 'snapshot' },
  });
  await t.expectSame('before', 'a');
  await t.expectSame('before', 'b');
});

test('without a shared snapshot no transaction lasts the load, and the run says so', async () => {
  const t = await setUp(numbers('a', 5000));
  const run = await t.load(
    t.flow({ Tables: 'a', ChunkRows: 1000, ParallelThreads: 2, ConsistentSnapshot: false }),
  );
  expect(run.consistency.level).toBe('chunk');
  await t.expectSame('a');
});
