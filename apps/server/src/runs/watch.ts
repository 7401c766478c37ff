import { setTimeout as sleep } from 'node:timers/promises';
import type { RunSnapshot } from '@headrace/core';
import type { Runner } from './runner.ts';

/** Null while the flow has never run. */
export type RunUpdate = { runId: string; snapshot: RunSnapshot } | null;

const INTERVAL_MS = 250;

/**
 * The flow's latest run, at once and then whenever it has changed. A snapshot is taken only when the
 * client is ready for one, so a slow client skips some and nothing queues.
 */
export async function* watchRuns(
  runner: Runner,
  flowId: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<RunUpdate, void> {
  let sent: string | undefined;
  let endedRunId: string | undefined;
  while (!signal?.aborted) {
    const [latest] = await runner.list(flowId, 1);
    if (latest === undefined || latest.id !== endedRunId) {
      const update = latest ? { runId: latest.id, snapshot: (await runner.get(latest.id)).snapshot } : null;
      endedRunId = runner.isLive(flowId) || update?.snapshot.state === 'RUNNING' ? undefined : update?.runId;
      const text = JSON.stringify(update);
      if (text !== sent) yield update;
      sent = text;
    }
    await sleep(INTERVAL_MS);
  }
}
