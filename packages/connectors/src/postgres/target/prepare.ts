import type { Preparation, TableName } from '@headrace/core';
import type { Connection } from '../connection.ts';
import { quoteName, quoteTable } from '../sql.ts';
import { createTable, ensureSchema } from './create-table.ts';
import {
  changeRecords,
  createReceiptsSql,
  RECEIPTS,
  recordSuspended,
  type SuspendedKey,
} from './receipt-table.ts';
import { MEMBERS, ownRowsOf } from './shapes.ts';
import { stageOf } from './table-names.ts';

/** Makes the schema and its receipt table. The lock keeps two flows from both trying. */
export async function ensureHome(connection: Connection, table: TableName, receipts: boolean): Promise<void> {
  await connection.run(
    `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('${RECEIPTS}'))`,
  );
  await ensureSchema(connection, table[0] ?? '');
  const found = await connection.run('SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = $2', [
    table[0],
    RECEIPTS,
  ]);
  if (receipts && found.length === 0) await connection.run(createReceiptsSql(table));
  await connection.run('COMMIT');
}

async function suspendKeys(connection: Connection, { table, suspend }: Preparation): Promise<void> {
  if (suspend.length === 0) return;
  const nameOf = (oid: string): string =>
    `(SELECT ARRAY[nspname, relname] FROM pg_class r JOIN pg_namespace s ON s.oid = relnamespace WHERE r.oid = ${oid})`;
  // With an empty path, the definition names its parent in full.
  await connection.run(`SET LOCAL search_path = ''`);
  const keys = await connection.facts<SuspendedKey>(
    `SELECT conname AS name, ${nameOf('conrelid')} AS on, ${nameOf('confrelid')} AS parent,
      pg_get_constraintdef(k.oid) AS definition, condeferrable AS deferrable
    FROM pg_class c JOIN pg_constraint k ON conrelid = ANY(${MEMBERS})
    WHERE c.oid = $1::regclass AND contype = 'f' AND conparentid = 0 AND conname = ANY($2)`,
    [quoteTable(table), suspend],
  );
  for (const key of keys) {
    await recordSuspended(connection, table, key);
    await connection.run(`ALTER TABLE ${quoteTable(key.on)} DROP CONSTRAINT ${quoteName(key.name)}`);
  }
}

/** In one statement, since tables that refer to each other can only be emptied together. Never CASCADE. */
async function empty(connection: Connection, tables: TableName[]): Promise<void> {
  const found = [];
  for (const table of tables) found.push(await ownRowsOf(connection, table));
  if (found.length === 0) return;
  await connection.run(
    found.every((each) => each.mayTruncate)
      ? `TRUNCATE ${found.map((each) => each.ownRows).join(', ')}`
      : `WITH ${found.map((each, index) => `d${index} AS (DELETE FROM ${each.ownRows})`).join(', ')} SELECT`,
  );
}

export async function prepare(connection: Connection, preparations: Preparation[]): Promise<void> {
  const having = (action: Preparation['action']): TableName[] =>
    preparations.filter((each) => each.action === action).map((each) => each.table);
  await connection.run(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '20s'`);
  // Records first: that is the order in which a chunk takes its locks.
  for (const { table, records } of preparations) if (records) await changeRecords(connection, table, records);
  const unstaged = preparations.filter((each) => each.dropStage);
  const dropped = [...having('replace'), ...unstaged.map((each) => stageOf(each.table))];
  if (dropped.length > 0) await connection.run(`DROP TABLE IF EXISTS ${dropped.map(quoteTable).join(', ')}`);
  await empty(connection, having('truncate'));
  for (const { table, action, design } of preparations) {
    if (design) await createTable(connection, action === 'stage' ? stageOf(table) : table, design);
  }
  for (const preparation of preparations) await suspendKeys(connection, preparation);
  await connection.run('COMMIT');
}
