import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { toProblem } from '@headrace/core';
import { type RunningServer, startServer } from '@headrace/server';
import { EXIT, type ExitStatus } from './exit-status.ts';
import { thrownText } from './problem-text.ts';
import { STOPPING, stopSignal } from './stop-signals.ts';

export interface ServeOptions {
  home: string;
  host: string;
  port: number;
  sample?: boolean;
}

const isBundled = !import.meta.url.endsWith('.ts');
const designerDirectory = fileURLToPath(
  new URL(isBundled ? 'designer' : '../../../dist/designer', import.meta.url),
);

export async function serve({ home, host, port, sample = false }: ServeOptions): Promise<ExitStatus> {
  const stop = stopSignal();
  const stopped = once(stop, 'abort').then(() => console.error(STOPPING));
  if (sample) console.error('Starting the sample database.');
  let server: RunningServer;
  try {
    server = await startServer({ home, host, port, sample, designerDirectory });
  } catch (thrown) {
    console.error(thrownText(thrown));
    return toProblem(thrown).code === 'host-not-loopback' ? EXIT.refused : EXIT.failed;
  }
  if (!stop.aborted) console.log(`The Flow Designer is at ${server.url}`);
  await stopped;
  await server.close();
  return EXIT.done;
}
