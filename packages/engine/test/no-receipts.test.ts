import { expect, onTestFinished, test } from 'vitest';
import { chunksMoved, codesOf, numbers, proxied, role, setUp, until } from './harness.ts';

const KEYLESS_TARGET = 'CREATE TABLE t (id bigint, body text);';
const READ = { Tables: 't', ChunkRows: 1000 };

async function restricted(targetSql) {
  const t = await setUp(numbers('t', 6000), `${targetSql} REVOKE CREATE ON SCHEMA public FROM PUBLIC`);
  const url = await role(t.target, 'GRANT ALL ON t TO $user');
  return { ...t, url, limited: (write = {}) => t.flow(READ, { ConnectionURL: url, ...write }) };
}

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

test('rows that others added since the interruption are not cleared', async () => {
  const t = await restricted(KEYLESS_TARGET);
  await t.interrupt(READ, {}, 2, t.url);
  await t.target.query(`INSERT INTO t VALUES (-1, 'not ours')`);
  expect(codesOf(await t.run(t.limited()))).toContain('foreign-rows');
  expect(await t.count('t WHERE id = -1')).toBe(1);
});

test.each([0, 1])(
  'a table with rows of others takes one transaction, whose fate its count tells (%i commits)',
  async (commits) => {
    const t = await restricted(numbers('t', 3, ''));
    await t.interrupt(READ, {}, commits, t.url);
    expect(await t.count('t')).toBe(3 + commits * 6000);
    await t.load(t.limited());
    expect(await t.count('t')).toBe(6003);
  },
);

test('a count that tells nothing stops the run', async () => {
  const t = await restricted(numbers('t', 3, ''));
  await t.interrupt(READ, {}, 1, t.url);
  await t.target.query('DELETE FROM t WHERE id = 9');
  expect(codesOf(await t.run(t.limited()))).toContain('load-in-doubt');
  expect(await t.count('t')).toBe(6002);
});

test('an unclear commit is looked into before anything is repeated', async () => {
  const t = await restricted(KEYLESS_TARGET);
  let seen = 0;
  const cutting = await proxied(
    { ...t.target, url: t.url },
    { onCommit: (at) => at === 'after-commit' && seen++ === 1 },
  );
  await t.load(t.flow({ ...READ, ParallelThreads: 3 }, { ConnectionURL: cutting.url }));
  await t.expectSame('t');
});

test('a truncate that was stopped is done by the next run', async () => {
  const t = await restricted(`${numbers('t', 0)} INSERT INTO t VALUES (-1, 'old');`);
  const flow = t.limited({ Mode: 'MERGE', OnExistingData: 'truncate' });
  const blocker = await t.target.connect();
  onTestFinished(() => blocker.end());
  await blocker.query('BEGIN; LOCK t IN ACCESS SHARE MODE');
  const run = t.start(flow);
  await until(async () => (await t.count('pg_locks WHERE NOT granted AND relation = $$t$$::regclass')) > 0);
  run.stop();
  await run.done;
  await blocker.query('COMMIT');
  await t.load(flow);
  await t.expectSame('t');
});

test('a login that cannot read the receipts does not repeat their load', async () => {
  const t = await restricted(KEYLESS_TARGET);
  await t.load(t.flow(READ));
  expect((await t.run(t.limited())).problems).toMatchObject([
    { severity: 'error', remedy: expect.stringContaining('_headrace_receipts') },
  ]);
  await t.expectSame('t');
});
