import {
  type Batch,
  type ChunkReader,
  type ChunkSink,
  type ChunkWriter,
  type Problem,
  ROW_REFUSED,
  toProblem,
} from '@headrace/core';
import { type Delivery, type Endpoint, inDoubt, type MoveJob, type Outcome } from './job.ts';
import { RejectsFile } from './rejects.ts';
import { withSuffix } from './suffix.ts';

export interface Ends {
  reader(endpoint: Endpoint): Promise<ChunkReader>;
  writer(endpoint: Endpoint): Promise<ChunkWriter>;
  signal: AbortSignal;
}

/** One writer's transaction. Lanes fail and commit apart from each other. */
interface Lane {
  writer: ChunkWriter;
  deliveries: Delivery[];
  landed: Outcome['landed'];
  rejects: RejectsFile[];
  failure?: Problem;
}

interface Flowing {
  lane: Lane;
  delivery: Delivery;
  sink: ChunkSink;
}

function abandon(lane: Lane, problem: Problem): void {
  lane.failure ??= problem;
  lane.writer.discard();
}

function targetFailure(thrown: unknown, { writer, table }: Delivery): Problem {
  return toProblem(thrown, { node: writer.id, table });
}

async function begin(
  lane: Lane,
  delivery: Delivery,
  move: MoveJob,
  rowByRow: boolean,
  signal: AbortSignal,
): Promise<Flowing[]> {
  const rejects = new RejectsFile(delivery.rejectsFile ?? '');
  lane.rejects.push(rejects);
  const onSkipped = rowByRow ? rejects.add.bind(rejects, delivery.table) : undefined;
  try {
    const begun = await lane.writer.begin(
      { ...delivery.request, format: move.request.format, onSkipped },
      signal,
    );
    if ('write' in begun) return [{ lane, delivery, sink: withSuffix(begun, delivery.suffix) }];
    lane.landed.push({ feed: delivery.feed, chunk: move.request.chunk.id, receipt: begun });
  } catch (thrown) {
    abandon(lane, targetFailure(thrown, delivery));
  }
  return [];
}

/** Reads one chunk into every sink, at the pace of the slowest. */
async function carry(move: MoveJob, flowing: Flowing[], ends: Ends): Promise<void> {
  const { counters } = move;
  const each = (step: (to: Flowing) => Promise<unknown>): Promise<unknown> =>
    Promise.all(
      flowing.map(
        (to) =>
          to.lane.failure ?? step(to).catch((thrown) => abandon(to.lane, targetFailure(thrown, to.delivery))),
      ),
    );
  const progress = { rows: 0, bytes: 0 };

  async function deliver(batch: Batch): Promise<void> {
    counters[0] = progress.rows += batch.rows;
    counters[1] = progress.bytes += batch.bytes.length;
    await each(({ sink }) => sink.write(batch.bytes));
    if (flowing.every(({ lane }) => lane.failure)) throw new Error('no writer is left');
  }

  try {
    const rows = await (await ends.reader(move.reader)).read(move.request, deliver, ends.signal);
    counters[0] = rows;
    await each(async ({ lane, delivery, sink }) => {
      lane.landed.push({
        feed: delivery.feed,
        chunk: move.request.chunk.id,
        receipt: await sink.end({ rows, bytes: progress.bytes }),
      });
    });
  } catch (thrown) {
    // A broken read reaches the writers as a rollback, never as the end of the data.
    for (const { lane } of flowing)
      abandon(lane, toProblem(thrown, { node: move.reader.id, table: move.dataset }));
  }
}

async function commit(lane: Lane): Promise<void> {
  const [first] = lane.deliveries as [Delivery];
  try {
    if (lane.failure) return;
    for (const rejects of lane.rejects) await rejects.keep();
    await lane.writer.commit();
  } catch (thrown) {
    const problem = targetFailure(thrown, first);
    abandon(lane, lane.deliveries.every(({ request }) => request.claim) ? problem : inDoubt(problem));
  } finally {
    for (const rejects of lane.rejects) await rejects.discard();
  }
}

async function attempt(moves: MoveJob[], rowByRow: boolean, ends: Ends): Promise<Map<string, Lane>> {
  const lanes = new Map<string, Lane>();
  for (const move of moves) {
    const flowing: Flowing[] = [];
    move.counters.fill(0);
    for (const delivery of move.deliveries) {
      const lane = lanes.get(delivery.writer.id) ?? {
        writer: await ends.writer(delivery.writer),
        deliveries: [],
        landed: [],
        rejects: [],
      };
      lanes.set(delivery.writer.id, lane);
      lane.deliveries.push(delivery);
      if (!lane.failure) flowing.push(...(await begin(lane, delivery, move, rowByRow, ends.signal)));
    }
    if (flowing.length > 0) await carry(move, flowing, ends);
  }
  await Promise.all([...lanes.values()].map(commit));
  return lanes;
}

/**
 * Moves chunks at full speed. Where a target refuses a row, they are moved again as text in small
 * batches, which names the row or skips it.
 */
export async function pump(moves: MoveJob[], ends: Ends): Promise<Outcome> {
  const lanes = await attempt(moves, false, ends);
  const refused = (delivery: Delivery): boolean =>
    lanes.get(delivery.writer.id)?.failure?.code === ROW_REFUSED;
  const again = moves.map(
    (move): MoveJob => ({
      ...move,
      request: { ...move.request, format: 'text' },
      deliveries: move.deliveries.filter(refused),
    }),
  );
  for (const [id, lane] of await attempt(
    again.filter((move) => move.deliveries.length > 0),
    true,
    ends,
  )) {
    // Small batches can break a table's references to itself, which is not the fault that was being looked for.
    const sidetracked =
      lane.failure?.code === ROW_REFUSED &&
      lane.deliveries.some(({ request, rejectsFile }) => request.deferred && !rejectsFile);
    if (!sidetracked || lane.failure?.message === lanes.get(id)?.failure?.message) lanes.set(id, lane);
  }
  const all = [...lanes.values()];
  return {
    landed: all.flatMap((lane) => (lane.failure ? [] : lane.landed)),
    failures: all.flatMap(({ failure, deliveries }) =>
      failure ? deliveries.map(({ feed }): [string, Problem] => [feed, failure]) : [],
    ),
    warnings: [],
  };
}
