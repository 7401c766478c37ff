// COPY in both directions, on the driver's own socket.
import type { Batch } from '@headrace/core';
import type pg from 'pg';
import type { Connection } from './connection.ts';
import { CopyDataParser } from './copy-data-parser.ts';

const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);

/** A statement in the form that the driver's queue takes. `done` gives its row count. */
class CopyStatement implements pg.Submittable {
  readonly submit: (connection: pg.Connection) => void;
  readonly done: Promise<number>;
  readonly #outcome = Promise.withResolvers<number>();
  #rows = 0;
  /** Called once, with the state already changed, when the statement can go on or has ended. */
  wake = (): void => {};
  accepting = false;
  ended = false;

  constructor(submit: (connection: pg.Connection) => void) {
    this.submit = submit;
    this.done = this.#outcome.promise;
    this.done.catch(() => {});
  }

  handleCopyInResponse(): void {
    this.accepting = true;
    this.wake();
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.#rows = Number(text.slice('COPY '.length));
  }

  handleReadyForQuery(): void {
    this.#outcome.resolve(this.#rows);
    this.ended = true;
    this.wake();
  }

  handleError(error: Error): void {
    this.#outcome.reject(error);
    this.ended = true;
    this.wake();
  }

  next(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }
}

/**
 * Runs `COPY ... TO STDOUT` as a single statement and resolves with the server's row count.
 * If `deliver` throws, the connection is destroyed.
 */
export async function copyOut(
  connection: Connection,
  sql: string,
  deliver: (batch: Batch) => Promise<void>,
): Promise<number> {
  const { socket, inbox } = connection;
  const parser = new CopyDataParser();
  const queue: Batch[] = [];

  function receive(packet: Buffer): void {
    queue.push(parser.parse(packet));
    if (parser.rest) {
      inbox.borrower = undefined;
      inbox.toDriver(parser.rest);
    } else if (queue.length > 1) socket.pause();
    statement.wake();
  }

  const statement = new CopyStatement((wire) => {
    inbox.borrower = receive;
    // The extended protocol, so that a user's query cannot bring a second statement along.
    socket.cork();
    wire.parse({ text: sql, name: '', types: [] }, true);
    wire.bind({}, true);
    wire.execute({}, true);
    wire.sync();
    socket.uncork();
  });
  connection.client.query(statement);
  try {
    while (queue.length > 0 || !statement.ended) {
      const batch = queue.shift();
      if (batch) {
        if (batch.bytes.length > 0) await deliver(batch);
        inbox.release(batch.bytes);
      } else {
        socket.resume();
        await connection.await(statement.next());
      }
    }
  } catch (thrown) {
    connection.destroy();
    throw thrown;
  }
  socket.resume();
  return connection.await(statement.done);
}

export interface CopyIn {
  write(bytes: Uint8Array): Promise<void>;
  /** Resolves with the server's row count. Never call it after a failed read: it accepts what was sent. */
  end(): Promise<number>;
}

/** Starts `COPY ... FROM STDIN`. To abandon it, destroy the connection. */
export function copyIn(connection: Connection, sql: string): CopyIn {
  const { socket } = connection;
  const statement = new CopyStatement((wire) => wire.query(sql));
  connection.client.query(statement);

  /** Throws as soon as the server has refused the statement. */
  async function until(condition: () => boolean): Promise<void> {
    while (!statement.ended && !condition()) await connection.await(statement.next());
    if (statement.ended) await connection.await(statement.done);
  }

  return {
    async write(bytes) {
      if (!statement.accepting) await until(() => statement.accepting);
      const header = Buffer.allocUnsafe(5);
      header[0] = 0x64;
      header.writeUInt32BE(bytes.length + 4, 1);
      let sent = false;
      socket.cork();
      socket.write(header);
      socket.write(bytes, () => {
        sent = true;
        statement.wake();
      });
      socket.uncork();
      // Even a refused statement's bytes must have left before the caller may use them again.
      while (!sent) await connection.await(statement.next());
      if (statement.ended) await connection.await(statement.done);
    },
    async end() {
      await until(() => statement.accepting);
      socket.write(COPY_DONE);
      return connection.await(statement.done);
    },
  };
}
