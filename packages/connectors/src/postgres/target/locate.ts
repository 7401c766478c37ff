import {
  error,
  formatName,
  nearest,
  type Problem,
  type TableName,
  type TableRequest,
  type TargetTable,
} from '@headrace/core';
import { listRelations, type Server, tableId } from '../catalog-facts.ts';
import type { Connection } from '../connection.ts';
import { quoteName, quoteTable } from '../sql.ts';
import { RECEIPTS, type Recorded, readReceipts } from './receipt-table.ts';
import { describeShapes } from './shapes.ts';
import { nameResolver, stageOf } from './table-names.ts';

interface Schema {
  name: string;
  mayCreate: boolean;
  /** Null when it has no receipt table. */
  mayUseReceipts: boolean | null;
}

/** Past this, missing tables are a new database being filled, not misspellings. */
const MOST_LOOKALIKES = 50;

export async function locate(
  connection: Connection,
  server: Server,
  requests: TableRequest[],
): Promise<(TargetTable | Problem)[]> {
  const relations = await listRelations(connection);
  const schemas = await connection.facts<Schema>(
    `SELECT nspname AS name, has_schema_privilege(n.oid, 'CREATE') AND has_schema_privilege(n.oid, 'USAGE') AS "mayCreate",
      (SELECT bool_and(has_table_privilege(c.oid, privilege) AND has_schema_privilege(n.oid, 'USAGE'))
        FROM pg_class c, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege
        WHERE relnamespace = n.oid AND relname = $1) AS "mayUseReceipts"
    FROM pg_namespace n`,
    [RECEIPTS],
  );
  const [database] = await connection.facts<{ mayCreate: boolean }>(
    `SELECT has_database_privilege(current_database(), 'CREATE') AS "mayCreate"`,
  );
  const answers = requests.map(
    nameResolver(
      server,
      schemas.map((schema) => schema.name),
      relations,
    ),
  );
  const names = answers.filter((answer): answer is TableName => Array.isArray(answer));

  const byId = new Map(relations.map((relation) => [tableId(server, relation.parts), relation]));
  const oidOf = (name: TableName): string => byId.get(tableId(server, name))?.oid ?? '';
  const oids = new Set(names.flatMap((name) => [oidOf(name), oidOf(stageOf(name))]).filter(Boolean));
  const shapes = await describeShapes(
    connection,
    server,
    new Map(relations.map((each) => [each.oid, each])),
    [...oids],
  );

  const recorded = new Map<string, Map<string, Recorded>>();
  for (const [schema = '', tables] of Map.groupBy(names, (name) => name[0])) {
    if (!schemas.find(({ name }) => name === schema)?.mayUseReceipts) continue;
    recorded.set(
      schema,
      await readReceipts(
        connection,
        schema,
        tables.map((name) => name[1] ?? ''),
      ),
    );
  }

  let lookalikes = 0;
  const ordinary = relations
    .filter((relation) => relation.ordinary)
    .map(({ parts }) => formatName(parts.slice(1)));
  return answers.map((parts) => {
    if ('severity' in parts) return parts;
    const [schemaName = '', table = ''] = parts;
    const schema = schemas.find(({ name }) => name === schemaName);
    const mayCreate = (schema ?? database)?.mayCreate ?? false;
    const place = schema ? `SCHEMA ${quoteName(schemaName)}` : `DATABASE ${quoteName(server.database)}`;
    const { records = [], suspended = [] } = recorded.get(schemaName)?.get(table) ?? {};
    const shape = shapes.get(oidOf(parts)) ?? null;
    const name = formatName(parts);
    return {
      id: tableId(server, parts),
      lastingId: JSON.stringify([server.identity, ...parts]),
      name,
      parts,
      shape,
      stage: shapes.get(oidOf(stageOf(parts))) ?? null,
      createObstacle: mayCreate
        ? undefined
        : error(
            'permission-denied',
            `${server.user} may not create ${name}.`,
            `Run GRANT CREATE ON ${place} TO ${quoteName(server.user)}, or create the table yourself.`,
          ),
      keepsReceipts: schema?.mayUseReceipts ?? mayCreate,
      receiptsObstacle:
        schema?.mayUseReceipts === false
          ? error(
              'permission-denied',
              `${server.user} may not use the receipts beside ${name}, so what this load has already written to it cannot be told.`,
              `Run GRANT SELECT, INSERT, UPDATE, DELETE ON ${quoteTable([schemaName, RECEIPTS])} TO ${quoteName(server.user)}.`,
            )
          : undefined,
      records,
      suspended: suspended.map((key) => ({
        name: key.name,
        deferrable: key.deferrable,
        parent: tableId(server, key.parent),
      })),
      lookalike: shape || lookalikes++ >= MOST_LOOKALIKES ? undefined : nearest(name, ordinary),
    };
  });
}
