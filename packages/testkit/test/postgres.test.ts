import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findPostgresPrograms, startPrivatePostgres } from '@headrace/connectors/private-postgres';
import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createDatabase, startPostgres, tableChecksum } from '../src/index.ts';

async function logIn(config: pg.ClientConfig) {
  const client = new pg.Client({ database: 'postgres', ...config });
  await client.connect();
  await client.end();
}

test('values come back as text, and a checksum sees doubled rows but not their order', async () => {
  const db = await createDatabase();
  onTestFinished(db.drop);
  expect(await db.query('SELECT $1::bigint AS n, true AS b, NULL AS z', ['9007199254740993'])).toEqual([
    { n: '9007199254740993', b: 't', z: null },
  ]);
  const sum = (rows: string) => tableChecksum(db, `(VALUES ${rows})`);
  expect(await sum('(1), (2)')).toEqual(await sum('(2), (1)'));
  expect((await sum('(1), (1), (2)')).checksum).not.toBe((await sum('(3), (3), (2)')).checksum);
});

test('a throwaway server wants its password, offers TLS, survives a crash and leaves nothing', async () => {
  const server = await startPostgres({ tls: true });
  onTestFinished(server.stop);
  const { port, user, password } = server;
  const ssl = { ca: await readFile(server.caPath, 'utf8') };
  await logIn({ host: 'localhost', port, user, password, ssl });
  await expect(logIn({ host: server.host, port, user, password: 'wrong' })).rejects.toThrow(/password/);

  const db = await createDatabase(server);
  await db.query('CREATE TABLE kept AS SELECT 1 AS n');
  await server.restart({ crash: true, whileDown: () => expect(db.query('SELECT')).rejects.toThrow() });
  expect(await db.query('TABLE kept')).toEqual([{ n: '1' }]);
  await server.stop();
  expect(existsSync(server.directory)).toBe(false);
});

test('a kept server reopens past a leftover server, a stale pid file and a taken port', async () => {
  const home = await mkdtemp(join(tmpdir(), 'headrace-test-'));
  const options = { directory: join(home, 'postgres'), settings: { fsync: false } };
  const leftover = await startPrivatePostgres(options);
  onTestFinished(async () => {
    for (const folder of [leftover.directory, home]) await rm(folder, { recursive: true, force: true });
  });
  const db = await createDatabase(leftover);
  await db.query('CREATE TABLE kept AS SELECT 1 AS n');

  const second = await startPrivatePostgres(options);
  expect(await db.query('TABLE kept')).toEqual([{ n: '1' }]);
  await second.stop();

  await writeFile(join(second.directory, 'data', 'postmaster.pid'), `${process.pid}\n`);
  const squatter = createServer().listen(second.port, second.host);
  await once(squatter, 'listening');
  const { host, port, user, password, stop } = await startPrivatePostgres(options);
  onTestFinished(stop);
  squatter.close();
  expect(port).not.toBe(second.port);
  await logIn({ host, port, user, password, database: db.name });
});

test('a throwaway server goes when its process is killed', async () => {
  const script = `const { startPostgres } = await import('${import.meta.resolve('../src/index.ts')}');
    console.log((await startPostgres()).directory);
    process.stdin.resume();`;
  const owner = spawn(process.execPath, ['--input-type=module', '-e', script]);
  const directory = String(await once(owner.stdout, 'data')).trim();
  expect(existsSync(directory)).toBe(true);
  owner.kill('SIGKILL');
  await expect.poll(() => existsSync(directory), { timeout: 15_000 }).toBe(false);
});

test('missing programs and a bad setting are explained', async () => {
  await expect(startPostgres({ settings: { no_such_setting: 1 } })).rejects.toThrow(/no_such_setting/);
  vi.stubEnv('HEADRACE_POSTGRES_BIN', join(tmpdir(), 'no-such-folder'));
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(findPostgresPrograms()).rejects.toMatchObject({ problem: { code: 'no-postgres-programs' } });
});

test('a server’s data does not outlast its directory, wherever it had to be kept', async () => {
  const home = await mkdtemp(join(tmpdir(), 'headrace-test-'));
  const first = await startPrivatePostgres({ directory: join(home, 'first') });
  await first.stop();
  await rm(join(home, 'first'), { recursive: true });
  const second = await startPrivatePostgres({ directory: join(home, 'second') });
  await second.stop();
  expect([first, second].map(({ directory }) => existsSync(directory))).toEqual([false, true]);
  for (const folder of [second.directory, home]) await rm(folder, { recursive: true, force: true });
});
