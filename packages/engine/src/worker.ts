import type { MessagePort } from 'node:worker_threads';
import { sourceAdapter, targetAdapter } from '@headrace/connectors/registry';
import { type ChunkReader, type ChunkWriter, placed, toProblem } from '@headrace/core';
import { type Endpoint, type FinishJob, inDoubt, type Job, type Outcome } from './threads/job.ts';
import { type Ends, pump } from './threads/pump.ts';

const readers = new Map<string, ChunkReader>();
const writers = new Map<string, ChunkWriter>();

async function cached<End>(ends: Map<string, End>, { id }: Endpoint, open: () => Promise<End>): Promise<End> {
  const end = ends.get(id) ?? (await open());
  ends.set(id, end);
  return end;
}

async function finish({ feeds, writer: endpoint, table, request }: FinishJob, ends: Ends): Promise<Outcome> {
  const writer = await ends.writer(endpoint);
  const at = { node: endpoint.id, table };
  try {
    const warnings = await writer.finish(request, ends.signal);
    await writer.commit();
    return { landed: [], failures: [], warnings: warnings.map((problem) => placed(problem, at)) };
  } catch (thrown) {
    writer.discard();
    const problem = toProblem(thrown, at);
    return {
      landed: [],
      failures: feeds.map((feed) => [feed, request.folds.length > 0 ? problem : inDoubt(problem)]),
      warnings: [],
    };
  }
}

export default async function work({ job, stop }: { job: Job; stop: MessagePort }): Promise<Outcome> {
  const stopping = new AbortController();
  stop.once('message', () => stopping.abort());
  const ends: Ends = {
    signal: stopping.signal,
    reader: (end) =>
      cached(readers, end, async () => (await sourceAdapter(end.adapter)).reader(end.settings, job.tag)),
    writer: (end) =>
      cached(writers, end, async () => (await targetAdapter(end.adapter)).writer(end.settings, job.tag)),
  };
  try {
    return await ('moves' in job ? pump(job.moves, ends) : finish(job.finish, ends));
  } finally {
    stop.close();
  }
}
