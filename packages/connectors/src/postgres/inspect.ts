import { TLSSocket } from 'node:tls';
import type { ConnectionReport, TableListing } from '@headrace/core';
import { OWN_PREFIX, shortName } from '../database/select-tables.ts';
import { describeServer, listRelations } from './catalog-facts.ts';
import type { Connection } from './connection.ts';

export async function reportConnection(connection: Connection): Promise<ConnectionReport> {
  const { database, user } = await describeServer(connection);
  const [row] = await connection.run(
    `SELECT split_part(current_setting('server_version'), ' ', 1) AS version`,
  );
  return {
    server: `PostgreSQL ${row?.version}`,
    database,
    user,
    encrypted: connection.socket instanceof TLSSocket,
  };
}

/** What a user would pick from. Partitions count towards their root, and are not listed. */
export async function listTables(connection: Connection): Promise<TableListing[]> {
  const relations = await listRelations(connection);
  const leaves = Map.groupBy(
    relations.filter((relation) => relation.kind !== 'p'),
    (relation) => relation.ancestors.at(-1) ?? relation,
  );
  return relations.flatMap((relation): TableListing | [] => {
    const [, schema = '', table = ''] = relation.parts;
    if (
      relation.ancestors.length > 0 ||
      table.startsWith(OWN_PREFIX) ||
      ['pg_catalog', 'information_schema'].includes(schema)
    )
      return [];
    const stored = leaves.get(relation) ?? [];
    const estimates = stored.flatMap((leaf) => leaf.estimatedRows ?? []);
    return {
      schema,
      table,
      name: shortName(relation),
      kind: relation.kind === 'v' || relation.kind === 'm' ? 'view' : 'table',
      estimatedRows: estimates.length > 0 ? estimates.reduce((sum, rows) => sum + rows) : null,
      partitions: relation.kind === 'p' ? stored.length : 0,
    };
  });
}
