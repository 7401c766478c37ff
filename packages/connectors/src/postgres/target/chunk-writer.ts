import { createHash } from 'node:crypto';
import type { ChunkWriter, WriteRequest } from '@headrace/core';
import type { WriterSettings } from '../../database-writer/spec.ts';
import { describeStructures } from '../catalog-facts.ts';
import type { Connection, KeptConnection } from '../connection.ts';
import { quoteTable, quoteText } from '../sql.ts';
import { finish } from './finish.ts';
import type { Destination } from './loaders.ts';
import { claimChunk, fillReceipt } from './receipt-table.ts';
import { endSessions } from './session.ts';
import { ownRowsOf } from './shapes.ts';
import { openSink } from './sink.ts';
import { destinationOf } from './table-names.ts';

async function describeDestination(connection: Connection, request: WriteRequest): Promise<Destination> {
  const reach = await ownRowsOf(connection, destinationOf(request));
  const structure = (await describeStructures(connection, [reach.oid])).get(reach.oid);
  return { columns: [], indexes: [], ...structure, ...reach };
}

export function chunkWriter(kept: KeptConnection, settings: WriterSettings, label: string): ChunkWriter {
  let open: Connection | undefined;
  let described: { table: string; destination: Destination } | undefined;

  /** The session is named after its work, so that a retry can end one that a cut network left in its way. */
  async function transaction(
    work: unknown,
    repeated: boolean,
    signal: AbortSignal,
    setUp: string,
  ): Promise<Connection> {
    const connection = await kept.get(signal);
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
      const setUp = `${constraints ? `SET CONSTRAINTS ALL ${constraints};` : ''} ${request.shared ? `SET LOCAL lock_timeout = '10s'` : ''}`;
      const connection =
        open ?? (await transaction([table, claim], request.repeated && claim !== null, signal, setUp));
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
    close: kept.close,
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
