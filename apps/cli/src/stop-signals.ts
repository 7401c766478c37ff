import { EXIT } from './exit-status.ts';

/** npm and npx pass on a Ctrl-C that the terminal has already delivered. No person repeats one this fast. */
const ECHO_MS = 100;

/** Aborts on the first Ctrl-C or SIGTERM. A second one ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = (): void => {
    if (controller.signal.aborted && performance.now() - firstAt > ECHO_MS) process.exit(EXIT.failed);
    if (controller.signal.aborted) return;
    controller.abort();
    firstAt = performance.now();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return controller.signal;
}

export const STOPPING = 'Stopping. Press Ctrl-C again to exit at once.';
