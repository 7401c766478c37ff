import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Runner } from '../src/runs/runner.ts';
import { flowOf, serve } from './harness.ts';

const SEVERAL_UPDATES_MS = 1200;

test('a subscriber that stalls is sent nothing more, and one that vanishes is forgotten', async () => {
  const server = await serve();
  const { id: flowId } = await server.create(flowOf({}, {}));
  // A run that always changes, with snapshots that fill a socket's buffers at once.
  const padding = 'x'.repeat(4 << 20);
  let taken = 0;
  vi.spyOn(Runner.prototype, 'list').mockResolvedValue([{ id: 'run' }]);
  vi.spyOn(Runner.prototype, 'get').mockImplementation(async () => ({
    snapshot: { state: 'RUNNING', rows: ++taken, padding },
  }));
  onTestFinished(() => void vi.restoreAllMocks());
  async function takesMore() {
    const before = taken;
    await sleep(SEVERAL_UPDATES_MS);
    return taken > before;
  }

  const input = encodeURIComponent(JSON.stringify({ flowId }));
  const [response] = await once(get(`${server.url}/trpc/runs.watch?input=${input}`), 'response');
  await expect.poll(takesMore, { timeout: 15_000 }).toBe(false);
  expect(taken).toBeGreaterThan(0);

  response.resume();
  await expect.poll(takesMore, { timeout: 15_000 }).toBe(true);
  response.destroy();
  await expect.poll(takesMore, { timeout: 15_000 }).toBe(false);
  expect(server.reported).toEqual([]);
});
