import { expect, test } from 'vitest';
import { codesOf, errorsOf, memoryProgress, numbers, PARTITIONED, queries, role, setUp } from './harness.ts';

const KEYLESS_TARGET = 'CREATE TABLE t (id bigint, body text);';
const READ = { Tables: 't', ChunkRows: 1000 };
const agree = { consent: async () => true };
const chunksMoved = (run) =>
  run.threads.flatMap((thread) => thread.history).filter((work) => work.rows > 0).length;

test('resume goes on from the last committed chunk, confirmed or not', async () => {
  const t = await setUp(numbers('t', 6000), KEYLESS_TARGET);
  await t.interrupt(READ, {}, 2);
  expect((await t.check(t.flow(READ))).plan.datasets[0].feeds[0].action).toBe('resume');
  const run = await t.load(t.flow({ ...READ, ChunkRows: 10 }));
  expect([chunksMoved(run), run.rows, run.consistency.level]).toEqual([4, 6000, 'resumed']);
  await t.expectSame('t');
  expect(await t.target.query('SELECT chunk, state FROM _headrace_receipts')).toEqual([
    { chunk: '', state: 'loaded' },
  ]);
});

test("the target's receipts outrank a store that has been lost", async () => {
  const t = await setUp(numbers('t', 6000), KEYLESS_TARGET);
  await t.interrupt(READ, {}, 2);
  expect(chunksMoved(await t.load(t.flow(READ), { progress: memoryProgress() }))).toBe(4);
  await t.expectSame('t');
});

test('overlapping runs of one load land each chunk once', async () => {
  const t = await setUp(numbers('t', 20000), KEYLESS_TARGET);
  await t.interrupt(READ, {}, 1);
  const flow = t.flow({ ...READ, ParallelThreads: 2 });
  const runs = await Promise.all([1, 2].map(() => t.run(flow, { progress: memoryProgress() })));
  expect(runs.map((run) => run.state)).toEqual(['COMPLETED', 'COMPLETED']);
  await t.expectSame('t');
});

test('the primary key is a step of its own, which can be resumed', async () => {
  const t = await setUp(`${numbers('t', 3000, '')} INSERT INTO t VALUES (7, 'again')`);
  const flow = t.flow({ Tables: 't KeyColumns(id)' });
  expect(await t.run(flow)).toMatchObject({
    state: 'HALT',
    datasets: [{ status: 'IL_INPROGRESS', failure: { code: 'key-not-unique' } }],
  });
  await t.target.query(`DELETE FROM t WHERE body = 'again'`);
  expect(chunksMoved(await t.load(flow))).toBe(0);
  await expect(t.target.query('INSERT INTO t VALUES (7)')).rejects.toThrow('t_pkey');
});

test('a fresh load builds the key that an abandoned one owed', async () => {
  const t = await setUp(numbers('t', 3000));
  await t.interrupt(READ, {}, 1);
  await t.load(t.flow(READ, { OnExistingData: 'truncate' }), { fresh: true });
  await expect(t.target.query('INSERT INTO t VALUES (7)')).rejects.toThrow('t_pkey');
});

test('block ranges are never resumed in a new snapshot, nor cleared over rows of others', async () => {
  const t = await setUp(numbers('t', 6000, ''), KEYLESS_TARGET);
  await t.interrupt(READ, {}, 2);
  await t.source.query('DELETE FROM t WHERE id % 3 = 0');
  await t.source.query('VACUUM FULL t');
  await t.target.query(`INSERT INTO t VALUES (-1, 'not ours')`);
  expect(codesOf(await t.run(t.flow(READ), agree))).toEqual(['foreign-rows']);
  await t.target.query('DELETE FROM t WHERE id = -1');
  expect(await t.load(t.flow(READ))).toMatchObject({
    problems: [{ code: 'table-reloaded' }],
    consistency: { level: 'snapshot' },
  });
  await t.expectSame('t');
});

test('partitions resume as planned, and a changed layout reloads the table', async () => {
  const t = await setUp(PARTITIONED);
  const read = { Tables: 'orders', EnablePartitionAwareRead: true };
  await t.interrupt(read, {}, 2);
  expect((await t.check(t.flow(read))).plan.datasets[0].feeds[0].action).toBe('resume');
  await t.source.query(`CREATE TABLE orders_2 (LIKE orders); WITH moved AS (DELETE FROM orders WHERE region = 2 RETURNING *) INSERT INTO orders_2 TABLE moved;
    ALTER TABLE orders ATTACH PARTITION orders_2 FOR VALUES IN (2)`);
  expect(codesOf(await t.load(t.flow(read)))).toEqual(['table-reloaded']);
  await t.expectSame('orders');
});

test.each(['truncateTargetTable', 'replaceTargetTable'])(
  '%s reloads unfinished tables and leaves finished ones',
  async (behaviour) => {
    const t = await setUp(numbers('done', 10) + numbers('t', 4000) + numbers('waiting', 10));
    const read = { Tables: 'done; t; waiting', ChunkRows: 1000, RestartBehaviorOnILInterruption: behaviour };
    const stopped = await t.interrupt(read, {}, 3);
    expect(stopped.datasets.map((dataset) => dataset.status)).toEqual([
      'IL_COMPLETED',
      'IL_INPROGRESS',
      'SCHEMACREATION_COMPLETED',
    ]);
    await t.source.query('UPDATE t SET id = -id; ANALYZE t');
    const oid = () => t.target.query(`SELECT 't'::regclass::oid`);
    const before = await oid();
    expect(chunksMoved(await t.load(t.flow(read)))).toBe(5);
    expect((await oid())[0].oid === before[0].oid).toBe(behaviour === 'truncateTargetTable');
    for (const table of ['done', 't', 'waiting']) await t.expectSame(table);
  },
);

test('keepTargetTableData appends again and says so, unless the user emptied the table', async () => {
  const t = await setUp(numbers('t', 4000) + numbers('u', 10), `${KEYLESS_TARGET} CREATE TABLE u (LIKE t)`);
  const read = { Tables: 't; u', ChunkRows: 1000, RestartBehaviourOnILInterruption: 'keepTargetTableData' };
  expect((await t.interrupt(read, {}, 2)).datasets[1].status).toBe('WAITING_TO_PROCESS');
  const partial = await t.count('t');
  expect(codesOf(await t.load(t.flow(read)))).toEqual(['at-least-once']);
  expect(await t.count('t')).toBe(4000 + partial);
  await t.target.query('TRUNCATE t; DROP TABLE u');
  expect(codesOf(await t.load(t.flow(read)))).toEqual(['table-reset', 'table-reset']);
  await t.expectSame('t');
  await t.expectSame('u');
});

test('clearing a shared table resets the query that had finished too', async () => {
  const t = await setUp(numbers('t', 100), KEYLESS_TARGET);
  const read = {
    MultiQuery: queries({ LOW: 'SELECT * FROM t WHERE id <= 50', HIGH: 'SELECT * FROM t WHERE id > 50' }),
    RestartBehaviourOnILInterruption: 'truncateTargetTable',
  };
  await t.interrupt(read, { Tables: '%,t' }, 1);
  expect(chunksMoved(await t.load(t.flow(read, { Tables: '%,t' })))).toBe(2);
  await t.expectSame('t');
});

test('an edit reloads only what changed, with consent to clear', async () => {
  const t = await setUp(numbers('t', 100));
  const flow = (texts) => t.flow({ MultiQuery: queries({ SAME: 'TABLE t', ...texts }) });
  await t.load(flow({ EDITED: 'SELECT * FROM t WHERE id < 10' }));
  const edited = flow({ EDITED: 'SELECT * FROM t WHERE id < 20', ADDED: 'SELECT 1 AS one' });
  expect(await t.run(edited)).toMatchObject({
    refused: true,
    consents: [{ kind: 'clear', tables: ['public.edited'] }],
  });
  expect(await t.count('edited')).toBe(9);
  expect((await t.load(edited, agree)).datasets.map((dataset) => dataset.loadedEarlier)).toEqual([
    true,
    false,
    false,
  ]);
  expect([await t.count('same'), await t.count('edited'), await t.count('added')]).toEqual([100, 19, 1]);

  await t.load(flow({ EDITED: 'SELECT body, 1.50 AS price FROM t' }), agree);
  await t.expectSame('(SELECT body, 1.50 FROM t)', 'edited');
  expect(await t.count('added')).toBe(1);
});

test('a table added to the list is loaded alone', async () => {
  const t = await setUp(numbers('a', 10) + numbers('b', 10));
  await t.load(t.flow({ Tables: 'a' }));
  expect(chunksMoved(await t.load(t.flow({ Tables: 'b; a' })))).toBe(1);
  await t.expectSame('a');
  await t.expectSame('b');
});

test('consent never covers rows that were there before, and a renamed writer repeats nothing', async () => {
  const t = await setUp(numbers('t', 100), numbers('t', 3, ''));
  await t.load(t.flow({ Query: 'TABLE t' }, { Tables: 'QUERY,t' }));
  expect(codesOf(await t.run(t.flow({ Query: 'TABLE t LIMIT 5' }, { Tables: 'QUERY,t' }), agree))).toEqual([
    'foreign-rows',
  ]);
  const [reader, writer] = t.flow({ Query: 'TABLE t' }, { Tables: 'QUERY,t' });
  expect((await t.run([reader, { ...writer, name: 'Renamed' }], agree)).refused).toBe(true);
  expect(await t.count('t')).toBe(103);
});

test.each(['TRUNCATE', 'DELETE'])(
  'without the right to keep receipts, recovery is table-level (%s)',
  async (privilege) => {
    const t = await setUp(
      numbers('done', 10) + numbers('t', 6000),
      `${KEYLESS_TARGET} CREATE TABLE done (LIKE t); REVOKE CREATE ON SCHEMA public FROM PUBLIC`,
    );
    const url = await role(t.target, `GRANT SELECT, INSERT, ${privilege} ON t, done TO $user`);
    const read = { ...READ, Tables: 'done; t' };
    expect(codesOf(await t.interrupt(read, {}, 3, url))).toContain('table-level-recovery');
    expect(chunksMoved(await t.load(t.flow(read, { ConnectionURL: url })))).toBe(6);
    expect((await t.load(t.flow(read, { ConnectionURL: url }))).alreadyLoaded).toBe(true);
    await t.expectSame('t');
    await t.expectSame('done');
  },
);

test('without receipts, a table with rows of others is loaded in one transaction and never cleared', async () => {
  const t = await setUp(
    numbers('t', 6000),
    `${numbers('t', 3, '')} REVOKE CREATE ON SCHEMA public FROM PUBLIC`,
  );
  const url = await role(t.target, 'GRANT ALL ON t TO $user');
  await t.interrupt(READ, {}, 0, url);
  expect(await t.count('t')).toBe(3);
  await t.interrupt(READ, {}, 1, url);
  expect(errorsOf(await t.run(t.flow(READ, { ConnectionURL: url })))).toMatchObject([
    { code: 'load-in-doubt' },
  ]);
  expect(await t.count('t')).toBe(6003);
});
