import {
  type FinishRequest,
  formatName,
  type Problem,
  ROW_REFUSED,
  type TableName,
  warning,
} from '@headrace/core';
import type { Connection } from '../connection.ts';
import { amended } from '../errors.ts';
import { quoteName, quoteNames, quoteTable } from '../sql.ts';
import { foldReceipts, takeSuspended } from './receipt-table.ts';
import { destinationOf, LONGEST_NAME, stageOf } from './table-names.ts';

/** Enough to sort some ten million keys in memory. A larger setting on the server stands. */
const SORT_MEMORY_KB = 256 * 1024;

async function primaryKeyName(connection: Connection, table: TableName): Promise<string | undefined> {
  const [key] = await connection.run(
    `SELECT conname FROM pg_constraint WHERE conrelid = $1::regclass AND contype = 'p'`,
    [quoteTable(table)],
  );
  return key?.conname;
}

async function buildKey(connection: Connection, table: TableName, key: string[]): Promise<void> {
  if (key.length === 0 || (await primaryKeyName(connection, table))) return;
  await connection.run(`SELECT set_config(name, '${SORT_MEMORY_KB}', true) FROM pg_settings
    WHERE name = 'maintenance_work_mem' AND setting::bigint < ${SORT_MEMORY_KB}`);
  await connection
    .run(`ALTER TABLE ${quoteTable(table)} ADD PRIMARY KEY (${quoteNames(key)})`)
    .catch((thrown) => {
      throw amended(thrown, ({ code }) =>
        code === ROW_REFUSED
          ? {
              code: 'key-not-unique',
              remedy: `The rows are loaded, but (${key.join(', ')}) is not a key of them. Remove the duplicates or correct KeyColumns, then resume.`,
            }
          : {},
      );
    });
}

async function swap(connection: Connection, table: TableName): Promise<void> {
  const [schema = '', name = ''] = table;
  await connection.run(
    `DROP TABLE IF EXISTS ${quoteTable(table)}; ALTER TABLE ${quoteTable(stageOf(table))} RENAME TO ${quoteName(name)}`,
  );
  const key = await primaryKeyName(connection, table);
  const usual = `${name}_pkey`;
  const [taken] = await connection.run('SELECT to_regclass($1) AS oid', [quoteTable([schema, usual])]);
  if (key && !taken?.oid && Buffer.byteLength(usual) <= LONGEST_NAME) {
    await connection.run(
      `ALTER TABLE ${quoteTable(table)} RENAME CONSTRAINT ${quoteName(key)} TO ${quoteName(usual)}`,
    );
  }
}

/** Moves each identity or serial column's sequence past the loaded values, and never back. */
async function moveSequences(connection: Connection, table: TableName): Promise<Problem[]> {
  const sequences = await connection.facts<{
    column: string;
    sequence: string;
    ascending: boolean;
    allowed: boolean;
  }>(
    `SELECT attname AS column, seqrelid::regclass::text AS sequence, seqincrement > 0 AS ascending,
      has_sequence_privilege(seqrelid, 'UPDATE') AND has_sequence_privilege(seqrelid, 'SELECT')
        AND has_column_privilege(attrelid, attnum, 'SELECT') AS allowed
    FROM pg_attribute JOIN pg_sequence ON seqrelid IN (
      SELECT pg_get_serial_sequence($1, attname)::regclass
      UNION SELECT refobjid FROM pg_attrdef d JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
        WHERE adrelid = attrelid AND adnum = attnum)
    WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped
      AND (SELECT typcategory FROM pg_type WHERE oid = atttypid) = 'N'`,
    [quoteTable(table)],
  );
  const warnings: Problem[] = [];
  for (const { column, sequence, ascending, allowed } of sequences) {
    if (!allowed) {
      const message = `Sequence ${sequence} was not moved past the rows loaded into ${formatName(table)}.`;
      warnings.push(
        warning('sequence-not-moved', message, 'Call setval yourself, or grant SELECT and UPDATE on it.', {
          column,
        }),
      );
      continue;
    }
    const [furthest, reaches, within, limit] = ascending
      ? ['max', '>=', 'least', 'seqmax']
      : ['min', '<=', 'greatest', 'seqmin'];
    await connection.run(
      `SELECT setval(seqrelid, ${within}(loaded, ${limit})::bigint)
      FROM (SELECT ${furthest}(${quoteName(column)}) AS loaded FROM ${quoteTable(table)}) t, ${sequence} s, pg_sequence
      WHERE seqrelid = $1::regclass AND loaded ${reaches} s.last_value`,
      [sequence],
    );
  }
  return warnings;
}

async function restoreKeys(connection: Connection, table: TableName): Promise<void> {
  for (const { on, name, definition } of await takeSuspended(connection, table)) {
    const present = await connection.run(
      'SELECT FROM pg_constraint WHERE conrelid = to_regclass($1) AND conname = $2',
      [quoteTable(on), name],
    );
    if (present.length > 0) continue;
    await connection
      .runOne(`ALTER TABLE ${quoteTable(on)} ADD CONSTRAINT ${quoteName(name)} ${definition}`)
      .catch((thrown) => {
        throw amended(thrown, ({ code }) =>
          code === ROW_REFUSED
            ? {
                code: 'foreign-key-broken',
                remedy: `Foreign key ${name} stays dropped. Correct the rows, then resume to restore it.`,
              }
            : {},
        );
      });
  }
}

/** Runs inside the caller's transaction. */
export async function finish(connection: Connection, request: FinishRequest): Promise<Problem[]> {
  const { table, folds } = request;
  if (folds.length > 0 && !(await foldReceipts(connection, request))) return [];
  await buildKey(connection, destinationOf(request), request.key);
  if (request.staged) await swap(connection, table);
  if (folds.length > 0) await restoreKeys(connection, table);
  return moveSequences(connection, table);
}
