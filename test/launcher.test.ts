import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';

const cache = mkdtempSync(join(tmpdir(), 'headrace-cache-'));
afterAll(() => rmSync(cache, { recursive: true }));

const AS_NODE_20 = `--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})`;

/** Starts the fixture in a process group of its own, as a shell would. */
function start(args, { old = true, env = {} } = {}) {
  const launcher = spawn(
    process.execPath,
    [...(old ? [AS_NODE_20] : []), join(import.meta.dirname, 'fixtures/launched.js'), ...args],
    {
      detached: true,
      env: { ...process.env, XDG_CACHE_HOME: cache, ...env },
    },
  );
  let stderr = '';
  launcher.stderr.on('data', (data) => {
    stderr += data;
  });
  return {
    launcher,
    real: once(launcher.stdout, 'data').then(([line]) => JSON.parse(line)),
    // `close` waits for the pipes, which the real process holds too.
    ended: once(launcher, 'close').then(([status, signal]) => ({ status, signal, stderr })),
  };
}

test('a current Node runs the program itself', async () => {
  const { launcher, real, ended } = start(['0'], { old: false });
  expect((await real).pid).toBe(launcher.pid);
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

describe('on an older Node', () => {
  test('says what to do when Node 24 cannot be had', async () => {
    const { status, stderr } = await start(['0'], { env: { PATH: cache } }).ended;
    expect(status).toBe(1);
    expect(stderr).toContain('Install Node 24 or later yourself');
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('two first launches at once both get Node 24, and leave one copy', { timeout: 300_000 }, async () => {
    for (const { real, ended } of [start(['0']), start(['0'])]) {
      expect((await real).node).toMatch(/^24\./);
      expect(await ended).toMatchObject({ status: 0, stderr: expect.stringContaining('needs Node 24') });
    }
    expect(readdirSync(join(cache, 'headrace'))).toHaveLength(1);
  });

  test('a later launch is silent, and passes arguments and the exit status through', async () => {
    const { real, ended } = start(['3', 'a b', '--flag']);
    expect((await real).args).toEqual(['a b', '--flag']);
    expect(await ended).toMatchObject({ status: 3, stderr: '' });
  });

  test.each([
    ['Ctrl-C', 'SIGINT', -1],
    ['SIGINT to the launcher alone', 'SIGINT', 1],
    ['SIGTERM', 'SIGTERM', 1],
  ])('%s reaches the real process once', async (_, signal, sign) => {
    const { launcher, real, ended } = start(['wait']);
    await real;
    process.kill(sign * launcher.pid, signal);
    expect((await ended).status).toBe(41);
  });

  test('the real process does not outlive a killed launcher', async () => {
    const { launcher, real, ended } = start(['wait']);
    await real;
    launcher.kill('SIGKILL');
    expect((await ended).signal).toBe('SIGKILL');
  });

  test('the launcher dies of the signal that killed the real process', async () => {
    const { real, ended } = start(['wait']);
    process.kill((await real).pid, 'SIGKILL');
    expect((await ended).signal).toBe('SIGKILL');
  });
});
