// `_headrace_receipts`, one in each schema that is written to. A feed has one row with an empty
// `chunk`, and one more for each chunk that has landed. A row with an empty `load_id` records a
// foreign key that was dropped for a load.
import {
  error,
  type FeedRecord,
  type FinishRequest,
  fail,
  type Preparation,
  ProblemError,
  RECEIPT_FORMAT,
  type Receipt,
  type TableName,
  type WriteRequest,
} from '@headrace/core';
import { OWN_PREFIX } from '../../database/select-tables.ts';
import type { Connection } from '../connection.ts';
import { quoteTable } from '../sql.ts';

export const RECEIPTS = `${OWN_PREFIX}receipts`;

type Claim = NonNullable<WriteRequest['claim']>;

export interface SuspendedKey {
  name: string;
  /** The table or partition that had it. */
  on: string[];
  parent: string[];
  definition: string;
  deferrable: boolean;
}

const OF_FEED = 'target_table = $1 AND load_id = $2 AND writer = $3 AND dataset = $4';

function receiptsBeside(table: TableName): string {
  return quoteTable([table.at(-2) ?? '', RECEIPTS]);
}

function feedValues(
  table: TableName,
  { loadId, writer, dataset }: Pick<Claim, 'loadId' | 'writer' | 'dataset'>,
): unknown[] {
  return [table.at(-1), loadId, writer, dataset];
}

export function createReceiptsSql(table: TableName): string {
  return `CREATE TABLE ${receiptsBeside(table)} (
    target_table text, load_id text, writer text, dataset text, chunk text,
    generation integer NOT NULL, state text NOT NULL, details jsonb NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (target_table, load_id, writer, dataset, chunk))`;
}

interface Row {
  table: string;
  loadId: string;
  writer: string;
  dataset: string;
  chunk: string;
  generation: number;
  state: string;
  details: object;
}

export interface Recorded {
  records: FeedRecord[];
  suspended: SuspendedKey[];
}

/** For tables of one schema, by table name. */
export async function readReceipts(
  connection: Connection,
  schema: string,
  tables: string[],
): Promise<Map<string, Recorded>> {
  const rows = await connection.facts<Row>(
    `SELECT target_table AS table, load_id AS "loadId", writer, dataset, chunk, generation, state, details
    FROM ${receiptsBeside([schema, ''])} WHERE target_table = ANY($1) ORDER BY chunk <> ''`,
    [tables],
  );
  const found = new Map(tables.map((table): [string, Recorded] => [table, { records: [], suspended: [] }]));
  for (const { table, loadId, writer, dataset, chunk, generation, state, details } of rows) {
    const { records = [], suspended = [] } = found.get(table) ?? {};
    if (loadId === '') suspended.push(details as SuspendedKey);
    else if (chunk === '') {
      const record = { ...details, loadId, writer, dataset, generation, state } as FeedRecord;
      if (record.format > RECEIPT_FORMAT) {
        fail(
          'receipts-too-new',
          `The receipts of ${schema}.${table} have format ${record.format}.`,
          'Use a newer Headrace.',
        );
      }
      records.push(record);
    } else {
      const record = records.find(
        (each) => each.loadId === loadId && each.writer === writer && each.dataset === dataset,
      );
      if (record?.generation === generation) record.receipts[chunk] = details as Receipt;
    }
  }
  return found;
}

function outOfStep(message: string): ProblemError {
  return new ProblemError({ ...error('receipts-differ', message, 'Resume.'), next: 'replan' });
}

const OVERTAKEN = 'Another run has written to the table since this one was planned.';

async function putRecord(connection: Connection, table: TableName, record: FeedRecord): Promise<void> {
  const { loadId: _load, writer: _writer, dataset: _dataset, generation, state, ...details } = record;
  const inserted = await connection.run(
    `INSERT INTO ${receiptsBeside(table)} VALUES ($1, $2, $3, $4, '', $5, $6, $7) ON CONFLICT DO NOTHING RETURNING 1`,
    [...feedValues(table, record), generation, state, JSON.stringify(details)],
  );
  if (inserted.length === 0) throw outOfStep(OVERTAKEN);
}

/** The feeds' own rows go first: that waits for chunks in flight, whose receipts the second statement then sees. */
async function remove(connection: Connection, table: TableName, where: string, values: unknown[]) {
  const sql = `DELETE FROM ${receiptsBeside(table)} WHERE ${where}`;
  const [feed] = await connection.run(`${sql} AND chunk = '' RETURNING generation, state`, values);
  const chunks = await connection.run(`${sql} RETURNING 1`, values);
  return { generation: Number(feed?.generation), state: feed?.state, chunks: chunks.length };
}

export async function changeRecords(
  connection: Connection,
  table: TableName,
  change: NonNullable<Preparation['records']>,
): Promise<void> {
  if (change.remove === 'all')
    await remove(connection, table, `target_table = $1 AND load_id <> ''`, [table.at(-1)]);
  for (const seen of change.remove === 'all' ? [] : change.remove) {
    const { generation, state, chunks } = await remove(connection, table, OF_FEED, feedValues(table, seen));
    const landedSince = chunks > Object.keys(seen.receipts).length;
    if (generation !== seen.generation || state !== seen.state || landedSince) throw outOfStep(OVERTAKEN);
  }
  for (const record of change.put) await putRecord(connection, table, record);
}

/** Locks the feed's row and returns it, unless the table has been cleared since the run was planned. */
async function fence(
  connection: Connection,
  table: TableName,
  feed: Omit<Claim, 'chunk'>,
  lock: 'SHARE' | 'UPDATE',
): Promise<string> {
  const read = async (): Promise<Record<string, string> | undefined> => {
    const sql = `SELECT state FROM ${receiptsBeside(table)} WHERE ${OF_FEED} AND chunk = '' AND generation = $5 FOR ${lock}`;
    return (await connection.run(sql, [...feedValues(table, feed), feed.generation]))[0];
  };
  // A fold replaces the row, and a statement that waited for it sees neither the old nor the new.
  const row = (await read()) ?? (await read());
  return (
    row?.state ??
    fail(
      'superseded',
      'Another run has cleared the table since this one began.',
      'Let that run end, then run this flow again.',
    )
  );
}

/**
 * Inserts the chunk's receipt before its rows, so that an overlapping attempt waits here and then
 * finds it. Returns the receipt of an attempt that has already landed.
 */
export async function claimChunk(
  connection: Connection,
  table: TableName,
  claim: Claim,
): Promise<Receipt | undefined> {
  if ((await fence(connection, table, claim, 'SHARE')) === 'loaded')
    throw outOfStep('Another run has finished the table.');
  const values = [...feedValues(table, claim), claim.chunk];
  const inserted = await connection.run(
    `INSERT INTO ${receiptsBeside(table)} VALUES ($1, $2, $3, $4, $5, $6, 'landed', '{}') ON CONFLICT DO NOTHING RETURNING 1`,
    [...values, claim.generation],
  );
  if (inserted.length > 0) return undefined;
  const [row] = await connection.facts<{ details: Receipt }>(
    `SELECT details FROM ${receiptsBeside(table)} WHERE ${OF_FEED} AND chunk = $5`,
    values,
  );
  if (!row) throw outOfStep('A receipt has gone from the target.');
  return row.details;
}

export async function fillReceipt(
  connection: Connection,
  table: TableName,
  claim: Claim,
  receipt: Receipt,
): Promise<void> {
  await connection.run(`UPDATE ${receiptsBeside(table)} SET details = $6 WHERE ${OF_FEED} AND chunk = $5`, [
    ...feedValues(table, claim),
    claim.chunk,
    JSON.stringify(receipt),
  ]);
}

/** Returns false when an earlier attempt has already done it. */
export async function foldReceipts(
  connection: Connection,
  { table, folds, staged }: FinishRequest,
): Promise<boolean> {
  let folded = false;
  for (const { record, chunks } of folds) {
    if ((await fence(connection, table, record, 'UPDATE')) === 'loaded') continue;
    const removed = await remove(connection, table, OF_FEED, feedValues(table, record));
    // After a failover to a lagging standby, the target may lack chunks that it once confirmed.
    if (removed.chunks !== chunks)
      throw outOfStep(`The target has receipts for ${removed.chunks} of ${chunks} chunks.`);
    await putRecord(connection, table, record);
    folded = true;
  }
  if (folded && staged) {
    await remove(connection, table, `target_table = $1 AND load_id <> $2`, [
      table.at(-1),
      folds[0]?.record.loadId,
    ]);
  }
  return folded;
}

export async function recordSuspended(
  connection: Connection,
  table: TableName,
  key: SuspendedKey,
): Promise<void> {
  await connection.run(
    `INSERT INTO ${receiptsBeside(table)} VALUES ($1, '', '', $2, $3, 0, 'suspended', $4) ON CONFLICT DO NOTHING`,
    [table.at(-1), key.name, quoteTable(key.on), JSON.stringify(key)],
  );
}

export async function takeSuspended(connection: Connection, table: TableName): Promise<SuspendedKey[]> {
  const rows = await connection.run(
    `DELETE FROM ${receiptsBeside(table)} WHERE target_table = $1 AND load_id = '' RETURNING details`,
    [table.at(-1)],
  );
  return rows.map((row) => JSON.parse(row.details ?? ''));
}
