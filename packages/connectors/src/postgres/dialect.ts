import type { SessionTag } from '@headrace/core';
import type { Dialect } from '../database/dialect.ts';
import { type ConnectionSettings, loginOf } from '../database/login.ts';
import { Connection, type ConnectOptions, type KeptConnection, sessionLabel } from './connection.ts';
import { listTables, reportConnection } from './inspect.ts';
import { chunkReader } from './source/chunk-reader.ts';
import { preview } from './source/preview.ts';
import { openSource } from './source/session.ts';
import { chunkWriter } from './target/chunk-writer.ts';
import { openTarget } from './target/session.ts';

type Settings = ConnectionSettings & { ApplyRowSecurity?: boolean };

function connect(settings: Settings, signal: AbortSignal, tag?: SessionTag): Promise<Connection> {
  const options: ConnectOptions = { signal, label: tag && sessionLabel(tag) };
  if (settings.ApplyRowSecurity) options.settings = { row_security: 'on' };
  return Connection.open(loginOf(settings), options);
}

/** Opens a connection for `body` alone. */
async function briefly<Result>(
  settings: Settings,
  signal: AbortSignal,
  body: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = await connect(settings, signal);
  try {
    return await body(connection);
  } finally {
    await connection.close();
  }
}

/** Gives a connection to a session, or ends it if the session cannot be opened. */
async function handOver<Session>(
  connection: Connection,
  open: (connection: Connection) => Promise<Session>,
): Promise<Session> {
  try {
    return await open(connection);
  } catch (thrown) {
    connection.destroy();
    throw thrown;
  }
}

function kept(settings: Settings, tag: SessionTag): KeptConnection {
  let connection: Connection | undefined;
  return {
    async get(signal) {
      if (connection?.usable) connection.abortOn(signal);
      else connection = await connect(settings, signal, tag);
      return connection;
    },
    close: async () => connection?.close(),
  };
}

export const postgres: Dialect = {
  source: {
    open: async (settings, tag, signal) =>
      handOver(await connect(settings, signal, tag), (connection) => openSource(connection, settings)),
    reader: async (settings, tag) => chunkReader(kept(settings, tag)),
    test: (settings, signal) => briefly(settings, signal, reportConnection),
    listTables: (settings, signal) => briefly(settings, signal, listTables),
    preview: (settings, sql, signal) => briefly(settings, signal, (connection) => preview(connection, sql)),
  },
  target: {
    open: async (settings, tag, signal) =>
      handOver(await connect(settings, signal, tag), (connection) => openTarget(connection, tag)),
    writer: async (settings, tag) => chunkWriter(kept(settings, tag), settings, sessionLabel(tag)),
    test: (settings, signal) => briefly(settings, signal, reportConnection),
  },
};
