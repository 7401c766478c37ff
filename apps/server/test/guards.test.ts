import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { emptyDocument, LIMITS } from '@headrace/core';
import { expect, test } from 'vitest';
import { serve, temporaryFolder } from './harness.ts';

const JSON_TYPE = { 'content-type': 'application/json' };
const CREATE = JSON.stringify({ document: emptyDocument('New') });

/** Unlike fetch, it sends any Host and any path. */
async function send(url: string, path: string, headers = {}, body?: string) {
  const method = body === undefined ? 'GET' : 'POST';
  const [response] = await once(request(url, { path, method, headers }).end(body), 'response');
  const reply = await text(response);
  expect(reply).not.toMatch(/\.ts:\d|node_modules/);
  const problem = reply.startsWith('{"error"') ? JSON.parse(reply).error.data.problem : undefined;
  return { status: response.statusCode, headers: response.headers, reply, code: problem?.code };
}

test('a foreign Host, Origin or site is refused, and changes nothing', async () => {
  const { url, call } = await serve();
  const { port } = new URL(url);
  const refusals = [
    ['foreign-host', { host: `example.test:${port}` }],
    ['foreign-host', { host: `127.0.0.1.example.test:${port}` }],
    ['foreign-host', { host: `localhost:${port}@example.test` }],
    ['foreign-origin', { origin: 'http://example.test' }],
    ['foreign-origin', { origin: 'null' }],
    ['foreign-origin', { origin: 'http://127.0.0.1:1' }],
    ['foreign-site', { 'sec-fetch-site': 'cross-site' }],
    ['foreign-site', { 'sec-fetch-site': 'same-site' }],
  ] as const;
  for (const [code, headers] of refusals) {
    expect(await send(url, '/trpc/flows.list', headers)).toMatchObject({ status: 403, code });
    expect(await send(url, '/trpc/flows.create', { ...JSON_TYPE, ...headers }, CREATE)).toMatchObject({
      code,
    });
  }
  for (const type of ['text/plain', 'multipart/form-data; boundary=x', 'text/plain; application/json']) {
    expect(await send(url, '/trpc/flows.create', { 'content-type': type }, CREATE)).toMatchObject({
      status: 415,
    });
  }
  expect(await call('flows.list')).toEqual([]);

  for (const host of [`localhost:${port}`, `[::1]:${port}`, 'localhost:8080']) {
    const own = { ...JSON_TYPE, host, origin: `http://${host}`, 'sec-fetch-site': 'same-origin' };
    expect(await send(url, '/trpc/flows.create', own, CREATE)).toMatchObject({ status: 200 });
  }
});

test('bad input gets a problem, and neither a stack nor an echo', async () => {
  const { url, reported } = await serve();
  const create = (body: string) => send(url, '/trpc/flows.create', JSON_TYPE, body);
  const broken = await create('{"Password": hunter2}');
  expect(broken).toMatchObject({ status: 400, code: 'bad-request' });
  expect(broken.reply).not.toContain('hunter2');
  expect(await create('{"document": 7}')).toMatchObject({ status: 400, code: 'flow-malformed' });
  expect(await create('{}')).toMatchObject({ status: 400 });
  expect(await create(`{"document": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`)).toMatchObject({
    code: 'flow-too-deep',
  });
  expect(await create(`"${'x'.repeat(2.1 * LIMITS.flowBytes)}"`)).toMatchObject({
    status: 413,
    code: 'request-too-large',
  });
  expect(await send(url, '/trpc/flows.get?input={}')).toMatchObject({ status: 400, code: 'bad-request' });
  expect(await send(url, '/trpc/flows.get?input={')).toMatchObject({ status: 400, code: 'bad-request' });
  expect(await send(url, '/trpc/flows.explode')).toMatchObject({ status: 404, code: 'bad-request' });
  expect(await send(url, '/trpc/flows.delete?input={"id":"x"}')).toMatchObject({ status: 405 });
  expect(reported).toEqual([]);
});

test('the Designer is served under a strict policy, and nothing beside it', async () => {
  const folder = await temporaryFolder();
  const designerDirectory = join(folder, '.hidden', 'designer');
  await mkdir(join(designerDirectory, 'assets'), { recursive: true });
  const { url } = await serve({ designerDirectory });
  expect(await send(url, '/')).toMatchObject({
    status: 503,
    reply: expect.stringContaining('npm run build'),
  });

  await writeFile(join(designerDirectory, 'index.html'), 'page');
  await writeFile(join(designerDirectory, 'assets', 'app.js'), 'script');
  await writeFile(join(folder, '.hidden', 'beside.txt'), 'private');
  const page = await send(url, '/flows/some-id', { 'sec-fetch-site': 'cross-site' });
  expect(page).toMatchObject({ status: 200, reply: 'page', headers: { 'x-frame-options': 'DENY' } });
  expect(page.headers['content-security-policy']).toMatch(/script-src 'self';.*frame-ancestors 'none'/);
  expect(await send(url, '/assets/app.js')).toMatchObject({ reply: 'script' });
  expect(await send(url, '/assets/gone.js')).toMatchObject({ status: 404 });
  expect(await send(url, '/', { host: 'example.test' })).toMatchObject({ status: 403 });
  for (const path of ['/../beside.txt', '/assets/%2e%2e/%2e%2e/beside.txt', '/%E0%A4%A']) {
    expect((await send(url, path)).reply).not.toContain('private');
  }
});

test('a start that cannot work says why, and holds nothing afterwards', async () => {
  const first = await serve();
  const home = await temporaryFolder();
  const refusal = (code: string) => ({ problem: { code, remedy: expect.any(String) } });
  for (const host of ['0.0.0.0', '::', '']) {
    await expect(serve({ home, host })).rejects.toMatchObject(refusal('host-not-loopback'));
  }
  const port = Number(new URL(first.url).port);
  await expect(serve({ home, port })).rejects.toMatchObject(refusal('port-taken'));
  await expect(serve({ home, port: 70_000 })).rejects.toMatchObject(refusal('cannot-listen'));
  await expect(serve({ home: first.home })).rejects.toMatchObject(refusal('server-running'));
  await first.close();
  expect((await serve({ home, port })).url).toBe(first.url);
});
