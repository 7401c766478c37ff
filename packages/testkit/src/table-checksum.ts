import type { TestDatabase } from './database.ts';

export interface TableChecksum {
  rows: number;
  checksum: string;
}

/** A database's own defaults must not change how a value is spelled. */
const CANONICAL_TEXT = `SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET IntervalStyle = 'postgres';
  SET extra_float_digits = 3; SET bytea_output = 'hex'; SET lc_monetary = 'C'`;

/**
 * A sum of row hashes, so that the order of rows does not count and a doubled row does.
 * `tableSql` is a table's name as SQL spells it, or a query in parentheses.
 */
export async function tableChecksum(
  database: Pick<TestDatabase, 'query'>,
  tableSql: string,
): Promise<TableChecksum> {
  const [result] = await database.query(`${CANONICAL_TEXT};
    SELECT count(*) AS rows,
      coalesce(sum(('x' || left(md5(ROW(summed.*)::text), 16))::bit(64)::bigint), 0) AS checksum
    FROM ${tableSql} AS summed`);
  return { rows: Number(result?.rows), checksum: String(result?.checksum) };
}
