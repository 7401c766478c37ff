import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const EXECUTABLE = fileURLToPath(new URL('../../bin/headrace.js', import.meta.url));

export interface Headrace {
  url: string;
  /** Ends the process at once, as a crash would. */
  kill(): Promise<void>;
  /** Starts it again, with the same store and port. */
  restart(): Promise<void>;
  /** Shuts it down and deletes its store. */
  close(): Promise<void>;
}

async function serve(args: string[]): Promise<{ child: ChildProcess; url: string }> {
  const child = spawn(process.execPath, [EXECUTABLE, 'serve', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/\S+/.exec(line)?.[0];
    if (url) return { child, url };
  }
  throw new Error('headrace serve ended before it listened. Run `npm run build` first.');
}

/** The built `headrace serve`, on a free port and with an empty store. */
export async function startHeadrace(...options: string[]): Promise<Headrace> {
  const home = await mkdtemp(join(tmpdir(), 'headrace-e2e-'));
  // Under root the sample's PostgreSQL runs as another user, who must reach its folder.
  await chmod(home, 0o711);
  const on = (port: string): string[] => ['--home', home, '--port', port, ...options];
  let { child, url } = await serve(on('0'));

  async function end(signal: NodeJS.Signals): Promise<void> {
    if (child.kill(signal)) await once(child, 'exit');
  }

  return {
    url,
    kill: () => end('SIGKILL'),
    async restart() {
      ({ child } = await serve(on(new URL(url).port)));
    },
    async close() {
      await end('SIGTERM');
      await rm(home, { recursive: true, force: true });
    },
  };
}
