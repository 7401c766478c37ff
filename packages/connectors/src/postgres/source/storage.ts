import type { TableName } from '@headrace/core';
import type { Connection } from '../connection.ts';

/** A relation that holds rows of a selected table: the table itself, or a partition at the bottom of its tree. */
export interface Storage {
  oid: string;
  name: TableName;
  kind: string;
  pages: number;
  /** With values stored out of line. */
  bytes: number;
  /** Null when it was never analysed. */
  rows: number | null;
  /** Whether the user may read it directly and see the same rows as through its root. */
  direct: boolean;
  /** The definition of a view. */
  view: string | null;
  /** Its partition bounds, from the root down. */
  bounds: string | null;
  /** How closely each analysed column follows the physical order, from -1 to 1. */
  correlations: Record<string, number> | null;
}

/** Sizes come from the files, so a table without statistics is still seen to be large. */
export async function describeStorage(
  connection: Connection,
  oids: string[],
  version: number,
): Promise<Map<string, Storage[]>> {
  const rows = await connection.facts<Storage & { root: string }>(
    `WITH RECURSIVE tree AS (
      SELECT oid AS root, oid, NULL::text COLLATE "C" AS bounds FROM unnest($1::oid[]) oid
      UNION ALL
      SELECT root, c.oid, concat(bounds, pg_get_expr(c.relpartbound, c.oid))
      FROM tree JOIN pg_inherits i ON i.inhparent = tree.oid JOIN pg_class c ON c.oid = i.inhrelid
      WHERE c.relispartition ${version >= 14 ? 'AND NOT i.inhdetachpending' : ''})
    SELECT root::text, c.oid::text, ARRAY[n.nspname, c.relname] AS name, c.relkind AS kind, bounds, size.pages,
      CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END AS view,
      coalesce(pg_table_size(c.oid), 0) AS bytes,
      CASE WHEN c.relkind IN ('v', 'f') THEN NULL WHEN size.pages = 0 THEN 0
        WHEN c.relpages > 0 AND c.reltuples > 0 THEN round(c.reltuples::float8 / c.relpages * size.pages) END AS rows,
      has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
        AND (c.oid = root OR NOT (row_security_active(c.oid) OR row_security_active(root))) AS direct,
      CASE WHEN size.pages > 100 THEN (SELECT json_object_agg(attname, correlation) FROM pg_stats
        WHERE schemaname = n.nspname AND tablename = c.relname AND NOT inherited AND correlation IS NOT NULL) END AS correlations
    FROM tree JOIN pg_class c ON c.oid = tree.oid JOIN pg_namespace n ON n.oid = c.relnamespace,
      LATERAL (SELECT coalesce(pg_relation_size(c.oid), 0) / current_setting('block_size')::int AS pages) size
    WHERE c.relkind <> 'p' ORDER BY n.nspname, c.relname`,
    [oids],
  );
  return Map.groupBy(rows, (row) => row.root);
}

const GUESSED_ROWS_PER_PAGE = 60;

export function estimateRows(storage: readonly Storage[]): number | null {
  if (storage.some((each) => each.kind === 'v' || each.kind === 'f')) return null;
  return storage.reduce((sum, each) => sum + (each.rows ?? each.pages * GUESSED_ROWS_PER_PAGE), 0);
}
