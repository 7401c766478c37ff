import { createHash } from 'node:crypto';
import { type ChunkSink, type ChunkWriter, ProblemError, type WriteRequest } from '@headrace/core';
import { type RowLoader, rowByRow } from '../../database/row-by-row.ts';
import { inWholeRows } from '../../database/whole-rows.ts';
import { ignoredStates, UNIQUE_VIOLATION } from '../../database-writer/ignored-states.ts';
import type { WriterSettings } from '../../database-writer/spec.ts';
import { describeStructures } from '../catalog-facts.ts';
import type { Connection } from '../connection.ts';
import { serverError } from '../errors.ts';
import { quoteTable, quoteText } from '../sql.ts';
import { finish } from './finish.ts';
import { lengthGuard } from './length-guard.ts';
import { append, appendNew, type Destination, type Load, merge } from './loaders.ts';
import { claimChunk, fillReceipt } from './receipt-table.ts';
import { endSessions } from './session.ts';
import { ownRowsOf } from './shapes.ts';
import { destinationOf } from './table-names.ts';

const TOO_LONG = '22001';

async function describeDestination(connection: Connection, request: WriteRequest): Promise<Destination> {
  const { oid, routes } = await ownRowsOf(connection, destinationOf(request));
  const structure = (await describeStructures(connection, [oid])).get(oid);
  return { columns: [], indexes: [], ...structure, routes };
}

async function openSink(
  connection: Connection,
  request: WriteRequest,
  destination: Destination,
  settings: WriterSettings,
): Promise<ChunkSink> {
  const start = async (): Promise<Load> =>
    (settings.Mode === 'MERGE' ? merge : append)(connection, request, destination);
  const guard = request.format === 'text' ? lengthGuard(request.columns, destination.columns) : undefined;

  if (request.onSkipped) {
    const stateOf = (failure: ProblemError): string | undefined =>
      serverError(failure)?.code ?? (failure.problem.message.includes(TOO_LONG) ? TOO_LONG : undefined);
    const loader: RowLoader = {
      async load(rows) {
        const bytes = Buffer.concat(rows);
        guard?.(bytes);
        await connection.withSavepoint(async () => {
          const load = await start();
          await load.write(bytes);
          await load.end(rows.length);
        });
      },
      ignorable: (failure) => ignoredStates(settings).includes(stateOf(failure) ?? ''),
      async shortcut(rows, failure) {
        if (stateOf(failure) !== UNIQUE_VIOLATION || settings.Mode === 'MERGE') return undefined;
        try {
          const places = await connection.withSavepoint(() =>
            appendNew(connection, request, Buffer.concat(rows)),
          );
          return places.flatMap((place) => rows.slice(place, place + 1));
        } catch (thrown) {
          if (thrown instanceof ProblemError && thrown.problem.next === 'user') return undefined;
          throw thrown;
        }
      },
    };
    return rowByRow(loader, request, request.onSkipped);
  }

  const load = await start();
  const sink: ChunkSink = {
    write(bytes) {
      guard?.(bytes);
      return load.write(bytes);
    },
    async end(read) {
      await load.end(read.rows);
      return { ...read, skipped: 0 };
    },
  };
  return guard ? inWholeRows(sink, 0) : sink;
}

/** `connect` gives a new connection whenever the last has been lost or abandoned. */
export function chunkWriter(
  connect: (signal: AbortSignal) => Promise<Connection>,
  settings: WriterSettings,
  label: string,
): ChunkWriter {
  let open: Connection | undefined;
  let described: { table: string; destination: Destination } | undefined;

  /** The session is named after its work, so that a retry can end one that a cut network left in its way. */
  async function transaction(
    work: unknown,
    repeated: boolean,
    signal: AbortSignal,
    setUp: string,
  ): Promise<Connection> {
    const connection = await connect(signal);
    open = connection;
    const name = `${label} ${createHash('sha256').update(JSON.stringify(work)).digest('hex').slice(0, 16)}`;
    if (repeated) await endSessions(connection, 'application_name = $1', [name]);
    await connection.run(
      `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL application_name = ${quoteText(name)}; ${setUp}`,
    );
    return connection;
  }

  return {
    async begin(request, signal) {
      const { table, claim } = request;
      const constraints = request.deferred ? 'DEFERRED' : request.onSkipped ? 'IMMEDIATE' : undefined;
      const connection =
        open ??
        (await transaction(
          [table, claim],
          request.repeated && claim !== null,
          signal,
          constraints ? `SET CONSTRAINTS ALL ${constraints}` : '',
        ));
      const landed = claim && (await claimChunk(connection, table, claim));
      if (landed) return landed;
      const name = quoteTable(destinationOf(request));
      if (described?.table !== name)
        described = { table: name, destination: await describeDestination(connection, request) };
      const sink = await openSink(connection, request, described.destination, settings);
      return {
        write: sink.write,
        async end(read) {
          const receipt = await sink.end(read);
          if (claim) await fillReceipt(connection, table, claim, receipt);
          return receipt;
        },
      };
    },
    async commit() {
      await open?.commit();
      open = undefined;
    },
    discard() {
      open?.destroy();
      open = undefined;
    },
    async finish(request, signal) {
      return finish(
        await transaction(request.table, request.repeated, signal, `SET LOCAL lock_timeout = '60s'`),
        request,
      );
    },
  };
}
