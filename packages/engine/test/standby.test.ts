import { execFileSync } from 'node:child_process';
import { cp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { startPostgres, tableChecksum } from '@headrace/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { database, errorsOf, numbers, proxied, setUp, until } from './harness.ts';

/** A server that follows `primary`, and cancels any read that stands in the way of replay. */
async function standbyOf(primary) {
  const { host, port, user, password } = primary;
  const standby = await startPostgres({
    settings: {
      max_standby_streaming_delay: 0,
      primary_conninfo: `host=${host} port=${port} user=${user} password=${password}`,
    },
  });
  onTestFinished(() => standby.stop());
  const data = join(standby.directory, 'data');
  const { uid, gid } = await stat(data);
  const copy = async () => {
    await rm(data, { recursive: true });
    await cp(join(primary.directory, 'data'), data, { recursive: true });
    execFileSync('touch', [join(data, 'standby.signal')]);
    execFileSync('chown', ['-R', `${uid}:${gid}`, data]);
  };
  await standby.restart({ whileDown: () => primary.restart({ whileDown: copy }) });
  return standby;
}

test('a read that a standby cancels is retried, and the error names hot_standby_feedback', async () => {
  const primary = await startPostgres();
  onTestFinished(() => primary.stop());
  const [t, source] = await Promise.all([
    setUp(''),
    database(numbers('t', 30000) + numbers('busy', 1000), primary),
  ]);
  const { port } = await standbyOf(primary);
  const slow = await proxied(
    { port, url: source.url.replace(`:${source.port}/`, `:${port}/`) },
    { bytesPerSecond: 600_000 },
  );

  /** Removes dead rows on the primary, which conflicts with older snapshots, until the run has noticed. */
  async function disturbed(read) {
    const run = t.start(t.flow({ ConnectionURL: slow.url, ...read }));
    await until(() => run.snapshot().threads[0]?.current);
    await until(async () => {
      await source.query('UPDATE busy SET id = -id');
      await source.query('VACUUM busy');
      return run.snapshot().problems.length > 0;
    });
    return run.done;
  }

  const ridden = await disturbed({ Tables: 't', ChunkRows: 2000 });
  expect([ridden.state, ridden.problems[0].code]).toEqual(['COMPLETED', 'retried']);
  expect(await tableChecksum(t.target, 't')).toEqual(await tableChecksum(source, 't'));

  const halted = await disturbed({
    Query: 'SELECT pg_sleep(30)::text AS v',
    ConnectionRetryPolicy: 'maxRetries=0',
  });
  expect(errorsOf(halted)).toMatchObject([{ remedy: expect.stringContaining('hot_standby_feedback') }]);
});
