import { expect, test } from 'vitest';
import { chunksMoved, codesOf, memoryProgress, numbers, PARTITIONED, queries, setUp } from './harness.ts';

const KEYLESS_TARGET = 'CREATE TABLE t (id bigint, body text);';
const READ = { Tables: 't', ChunkRows: 1000 };
const agree = { consent: async () => true };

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

test('a table with fewer rows than were sent is cleared only with a consent that says so', async () => {
  const t = await setUp(numbers('t', 6000, ''), KEYLESS_TARGET);
  await t.interrupt(READ, {}, 2);
  await t.target.query(`DELETE FROM t WHERE id <= 10; INSERT INTO t VALUES (-1, 'not ours')`);
  expect((await t.run(t.flow(READ))).consents).toMatchObject([
    { message: expect.stringContaining('may not be its own') },
  ]);
  expect(await t.count('t WHERE id = -1')).toBe(1);
});

test('a redefined view and another search path count as edits', async () => {
  const t = await setUp(
    `${numbers('t', 10)} CREATE VIEW v AS TABLE t; CREATE SCHEMA other; ${numbers('other.t', 3)}`,
  );
  await t.load(t.flow({ Tables: 'v' }));
  await t.source.query('CREATE OR REPLACE VIEW v AS SELECT * FROM t WHERE id > 5');
  expect((await t.run(t.flow({ Tables: 'v' }))).consents).toHaveLength(1);
  await t.load(t.flow({ Query: 'TABLE t' }));
  await t.load(t.flow({ Query: 'TABLE t', ConnectionURL: `${t.source.url}?currentSchema=other` }), agree);
  await t.expectSame('other.t', 'query');
});

test('a replacement that the flow no longer asks for is discarded', async () => {
  const t = await setUp(numbers('t', 4000), numbers('t', 3, ''));
  await t.interrupt(READ, { OnExistingData: 'replace' }, 2);
  const pending = await t.check(t.flow(READ, { OnExistingData: 'replace' }));
  expect(pending.plan.datasets[0].feeds).toMatchObject([{ action: 'resume', preparation: 'replace' }]);
  expect(codesOf(await t.load(t.flow(READ)))).toEqual(['replacement-abandoned']);
  expect([await t.count('t'), await t.count(`pg_tables WHERE tablename ~ 'stage'`)]).toEqual([4003, 0]);
});

test("one flow's replacement does not build on another's staging table", async () => {
  const t = await setUp(numbers('t', 4000), numbers('t', 3, ''));
  const write = { OnExistingData: 'replace' };
  await t.interrupt(READ, write, 2);
  const rival = t.flow(
    {
      MultiQuery: queries({
        A: 'SELECT -id AS id, body FROM t',
        B: 'SELECT 1 / (id - 9) AS id, body FROM t',
      }),
    },
    { ...write, Tables: '%,t' },
  );
  expect((await t.run(rival, { flowKey: 'rival', progress: memoryProgress() })).state).toBe('HALT');
  await t.load(t.flow(READ, write));
  await t.expectSame('t');
});
