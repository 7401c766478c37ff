// The ways in which a stream of rows enters a table, inside the caller's transaction.
import { fail, ROW_REFUSED, type WriteRequest } from '@headrace/core';
import { OWN_PREFIX } from '../../database/select-tables.ts';
import type { Structure } from '../catalog-facts.ts';
import type { Connection } from '../connection.ts';
import { type CopyIn, copyIn } from '../copy.ts';
import { quoteName, quoteNames, quoteTable, quoteText } from '../sql.ts';
import { destinationOf } from './table-names.ts';

export interface Destination extends Structure {
  routes: boolean;
}

export interface Load {
  write(bytes: Uint8Array): Promise<void>;
  /** `rows` is how many were sent. */
  end(rows: number): Promise<void>;
}

const SCRATCH = `pg_temp.${OWN_PREFIX}rows`;
const PLACE = `${OWN_PREFIX}place`;

function columnList(request: WriteRequest): string {
  return quoteNames(request.columns.map((column) => column.name));
}

function copyInto(connection: Connection, table: string, request: WriteRequest): CopyIn {
  const columns = request.columns.length > 0 ? ` (${columnList(request)})` : '';
  return copyIn(connection, `COPY ${table}${columns} FROM STDIN (FORMAT ${request.format})`);
}

export function append(connection: Connection, request: WriteRequest, destination: Destination): Load {
  const copy = copyInto(connection, quoteTable(destinationOf(request)), request);
  return {
    write: copy.write,
    async end(rows) {
      const taken = await copy.end();
      if (taken === rows || destination.routes) return;
      fail(
        ROW_REFUSED,
        'The target discarded rows without an error.',
        'Disable the trigger that discards them, or leave those rows out with a query.',
      );
    },
  };
}

/** A temporary table with the written columns' types, which numbers rows as they arrive. */
async function intoScratch(
  connection: Connection,
  request: WriteRequest,
  required: string[],
): Promise<CopyIn> {
  const notNull = required.map((name) => `, ALTER ${quoteName(name)} SET NOT NULL`).join('');
  await connection.run(`
    CREATE TABLE ${SCRATCH} AS SELECT ${columnList(request)} FROM ${quoteTable(destinationOf(request))} WITH NO DATA;
    ALTER TABLE ${SCRATCH} ADD ${PLACE} bigint GENERATED ALWAYS AS IDENTITY ${notNull}`);
  return copyInto(connection, SCRATCH, request);
}

function mergeSql(request: WriteRequest, { indexes }: Destination): string {
  const table = quoteTable(destinationOf(request));
  const columns = columnList(request);
  const key = quoteNames(request.key);
  const latest = `(SELECT DISTINCT ON (${key}) ${columns} FROM ${SCRATCH} ORDER BY ${key}, ${PLACE} DESC) s`;
  const insert = `INSERT INTO ${table} (${columns}) OVERRIDING SYSTEM VALUE SELECT * FROM ${latest}`;
  const others = request.columns
    .filter(({ name }) => !request.key.includes(name))
    .map(({ name }) => quoteName(name));
  const assign = (from: string): string => others.map((name) => `${name} = ${from}.${name}`).join(', ');
  const onKey = indexes.some(
    (index) =>
      index.unique &&
      index.immediate &&
      index.columns.length === request.key.length &&
      index.columns.every((name) => request.key.includes(name)),
  );
  if (onKey)
    return `${insert} ON CONFLICT (${key}) DO ${others.length > 0 ? `UPDATE SET ${assign('excluded')}` : 'NOTHING'}`;
  // With no unique index to arbitrate, threads take turns.
  const same = request.key
    .map(quoteName)
    .map((name) => `t.${name} = s.${name}`)
    .join(' AND ');
  return `SELECT pg_advisory_xact_lock(hashtext(${quoteText(table)}));
    ${others.length > 0 ? `UPDATE ${table} t SET ${assign('s')} FROM ${latest} WHERE ${same};` : ''}
    ${insert} WHERE NOT EXISTS (SELECT FROM ${table} t WHERE ${same})`;
}

/** Updates the rows whose key is there, and inserts the rest. Of two with one key, the later stands. */
export async function merge(
  connection: Connection,
  request: WriteRequest,
  destination: Destination,
): Promise<Load> {
  const copy = await intoScratch(connection, request, request.key);
  return {
    write: copy.write,
    async end() {
      await copy.end();
      await connection.run(`${mergeSql(request, destination)}; DROP TABLE ${SCRATCH}`);
    },
  };
}

/**
 * Inserts the rows that repeat no unique key, and returns the places of the others, from 0.
 * Fails where that cannot be told exactly, as when a trigger alters rows.
 */
export async function appendNew(
  connection: Connection,
  request: WriteRequest,
  bytes: Uint8Array,
): Promise<number[]> {
  const table = quoteTable(destinationOf(request));
  const columns = columnList(request);
  const copy = await intoScratch(connection, request, []);
  await copy.write(bytes);
  const sent = await copy.end();
  const [result] = await connection.facts<{ excludes: boolean }>(
    `SELECT EXISTS (SELECT FROM pg_constraint WHERE contype = 'x' AND conrelid IN (SELECT relid FROM pg_partition_tree($1) UNION SELECT $1::regclass)) AS excludes`,
    [table],
  );
  const [outcome] = await connection.run<{ inserted: string; places: string }>(`
    WITH inserted AS (
      INSERT INTO ${table} (${columns}) OVERRIDING SYSTEM VALUE SELECT ${columns} FROM ${SCRATCH} ORDER BY ${PLACE}
      ON CONFLICT DO NOTHING RETURNING ROW(${columns})::text AS text),
    left_out AS (
      SELECT place FROM (
        SELECT ${PLACE} AS place, ROW(${columns})::text AS text,
          row_number() OVER (PARTITION BY ROW(${columns})::text ORDER BY ${PLACE}) AS copy FROM ${SCRATCH}) sent
      LEFT JOIN (SELECT text, count(*) AS copies FROM inserted GROUP BY text) kept USING (text)
      WHERE copy > coalesce(copies, 0))
    SELECT (SELECT count(*) FROM inserted) AS inserted, to_json(ARRAY(SELECT place - 1 FROM left_out ORDER BY place)) AS places`);
  await connection.run(`DROP TABLE ${SCRATCH}`);
  const places: number[] = JSON.parse(outcome?.places ?? '[]');
  if (result?.excludes || Number(outcome?.inserted) + places.length !== sent)
    fail(ROW_REFUSED, 'The duplicates cannot be told apart.');
  return places;
}
