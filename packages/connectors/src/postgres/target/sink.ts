import { type ChunkSink, ProblemError, type WriteRequest } from '@headrace/core';
import { type RowLoader, rowByRow } from '../../database/row-by-row.ts';
import { inWholeRows } from '../../database/whole-rows.ts';
import { ignoredStates, UNIQUE_VIOLATION } from '../../database-writer/ignored-states.ts';
import type { WriterSettings } from '../../database-writer/spec.ts';
import type { Connection } from '../connection.ts';
import { serverError } from '../errors.ts';
import { lengthGuard, TOO_LONG } from './length-guard.ts';
import { append, appendNew, type Destination, type Load, merge } from './loaders.ts';
import { makeScratch } from './scratch.ts';

function stateOf(failure: ProblemError): string | undefined {
  return serverError(failure)?.code ?? (failure.problem.message.includes(TOO_LONG) ? TOO_LONG : undefined);
}

/** Undefined when the database refuses `body`, which is then undone. */
async function ifPossible<Result>(
  connection: Connection,
  body: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await connection.withSavepoint(body);
  } catch (thrown) {
    if (thrown instanceof ProblemError && thrown.problem.next === 'user') return undefined;
    throw thrown;
  }
}

/** Where one chunk's bytes go, inside the caller's transaction. */
export async function openSink(
  connection: Connection,
  request: WriteRequest,
  destination: Destination,
  settings: WriterSettings,
): Promise<ChunkSink> {
  const merging = settings.Mode === 'MERGE' ? await makeScratch(connection, request, request.key) : undefined;
  const start = async (): Promise<Load> =>
    merging
      ? merge(connection, request, destination, await merging())
      : append(connection, request, destination);
  const guard = request.format === 'text' ? lengthGuard(request.columns, destination.columns) : undefined;

  if (request.onSkipped) {
    const ignored = ignoredStates(settings);
    const sifts =
      !merging && ignored.includes(UNIQUE_VIOLATION) && !destination.excludes && !destination.filters;
    const sifting = sifts
      ? await ifPossible(connection, () => makeScratch(connection, request, []))
      : undefined;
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
      ignorable: (failure) => ignored.includes(stateOf(failure) ?? ''),
      async shortcut(rows, failure) {
        if (!sifting || stateOf(failure) !== UNIQUE_VIOLATION) return undefined;
        const places = await ifPossible(connection, async () =>
          appendNew(connection, request, await sifting(), Buffer.concat(rows)),
        );
        return places?.flatMap((place) => rows.slice(place, place + 1));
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
