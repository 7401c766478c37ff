import {
  type Dataset,
  didYouMean,
  error,
  findColumn,
  inExecutionOrder,
  type LabeledQuery,
  type NamePart,
  type Place,
  type Problem,
  ProblemError,
  placed,
  type SourceSession,
  warning,
} from '@headrace/core';
import { type Selected, selectTables, shortName } from '../../database/select-tables.ts';
import type { ReaderSettings } from '../../database-reader/spec.ts';
import {
  describeServer,
  describeStructures,
  listRelations,
  primaryKey,
  type Relation,
  type Server,
  type Structure,
  tableId,
} from '../catalog-facts.ts';
import type { Connection } from '../connection.ts';
import { quoteTable } from '../sql.ts';
import { withoutDomain } from '../types.ts';
import { type Origin, originSql } from './chunk-sql.ts';
import { type SourceTable, splitTable, wholeSplit } from './split.ts';
import { describeStorage, estimateRows } from './storage.ts';
import { declareQuery, oneStatement, withDistinctNames } from './user-query.ts';

interface Scope {
  connection: Connection;
  settings: ReaderSettings;
  server: Server;
  report(problem: Problem): void;
}

/** Reports a failure that is the user's to mend, so that planning finds the others too. */
async function attempt<Result>(
  { connection, report }: Scope,
  at: Place,
  body: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await connection.withSavepoint(body);
  } catch (thrown) {
    if (!(thrown instanceof ProblemError) || thrown.problem.next !== 'user') throw thrown;
    report(placed(thrown.problem, at));
    return undefined;
  }
}

function originOf({ parts, kind }: Relation): Origin & { table: string[] } {
  return { table: parts.slice(1), kind };
}

/**
 * Locks each table against TRUNCATE and rewriting ALTERs, after which an older snapshot would see
 * it empty. Planning a read takes that lock, and meets a missing grant or a row policy too.
 */
async function lockReadable(scope: Scope, selected: Selected<Relation>[]): Promise<Selected<Relation>[]> {
  const lock = (tables: Selected<Relation>[]): Promise<unknown> =>
    scope.connection.run(
      tables
        .map(
          ({ table }) =>
            `${table.kind === 'p' ? `LOCK ${quoteTable(table.parts)} IN ACCESS SHARE MODE;` : ''} SELECT * FROM ${originSql(originOf(table))} LIMIT 0`,
        )
        .join(';'),
    );
  if (await attempt({ ...scope, report: () => {} }, {}, () => lock(selected))) return selected;
  const readable: Selected<Relation>[] = [];
  for (const each of selected) {
    if (await attempt(scope, { property: 'Tables', table: shortName(each.table) }, () => lock([each])))
      readable.push(each);
  }
  return readable;
}

function keyOf(scope: Scope, table: string, structure: Structure, written: NamePart[] | undefined): string[] {
  if (!written) return primaryKey(structure);
  return written.flatMap((part) => {
    const name = part.pieces.join('%');
    const column = findColumn(structure.columns, part);
    const remedy = didYouMean(
      name,
      structure.columns.map((each) => each.name),
      'Name one of its columns.',
    );
    if (!column)
      scope.report(
        error('unknown-column', `${table} has no key column ${name}.`, remedy, { property: 'Tables', table }),
      );
    return column?.name ?? [];
  });
}

async function warnOfUnreadChildren(scope: Scope, selected: Selected<Relation>[]): Promise<void> {
  const oids = selected.map(({ table }) => table.oid);
  const rows = await scope.connection.facts<{ oid: string; children: string }>(
    `SELECT inhparent::text AS oid, string_agg(inhrelid::regclass::text, ', ' ORDER BY inhrelid) AS children
    FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
    WHERE inhparent = ANY($1::oid[]) AND inhrelid <> ALL($1::oid[]) AND NOT c.relispartition GROUP BY inhparent`,
    [oids],
  );
  for (const { table } of selected) {
    const children = rows.find((row) => row.oid === table.oid)?.children;
    const message = `${shortName(table)} is read without the tables that inherit from it: ${children}.`;
    if (children)
      scope.report(
        warning('unread-children', message, 'Add them to Tables to copy their rows.', { property: 'Tables' }),
      );
  }
}

async function describeTables(scope: Scope, selected: Selected<Relation>[]) {
  const { connection, settings, server } = scope;
  const storage = await describeStorage(
    connection,
    selected.map(({ table }) => table.oid),
    server.version,
  );
  const oids = selected.flatMap(({ table }) => [
    table.oid,
    ...(settings.EnablePartitionAwareRead ? (storage.get(table.oid) ?? []).map((each) => each.oid) : []),
  ]);
  const structures = await describeStructures(connection, [...new Set(oids)]);
  const tables = new Map<Dataset, SourceTable>();
  for (const { table, keyColumns } of selected) {
    const name = shortName(table);
    const structure = structures.get(table.oid) ?? { columns: [], indexes: [] };
    const leaves = storage.get(table.oid) ?? [];
    const wanted = settings.EnablePartitionAwareRead && table.kind === 'p';
    const byPartition = wanted && leaves.every((leaf) => leaf.direct);
    if (wanted && !byPartition) {
      const message = `${name} is read through its root, since a grant or a row policy differs on its partitions.`;
      scope.report(
        warning('partitions-unreadable', message, 'Grant SELECT on each partition.', {
          property: 'EnablePartitionAwareRead',
          table: name,
        }),
      );
    }
    const isView = table.kind === 'v' || table.kind === 'm';
    const key = keyOf(scope, name, structure, keyColumns);
    const dataset: Dataset = {
      name,
      parts: table.parts,
      kind: isView ? 'view' : 'table',
      tableId: tableId(server, table.parts),
      // An outer join can put NULL in a column whose domain forbids it.
      columns: structure.columns.map(({ name, type, nullable }) => ({
        name,
        type: isView ? withoutDomain(type) : type,
        nullable,
      })),
      key,
      estimatedRows: estimateRows(leaves),
      definition: JSON.stringify([
        server.identity,
        table.kind,
        settings.ApplyRowSecurity,
        ...leaves.flatMap((leaf) => leaf.view ?? []),
      ]),
      layout: JSON.stringify(table.kind === 'p' ? leaves.map((leaf) => [leaf.name, leaf.bounds]) : []),
    };
    tables.set(dataset, { origin: originOf(table), structure, key, storage: leaves, byPartition });
  }
  return { tables, structures };
}

async function describeQueries(scope: Scope): Promise<Dataset[]> {
  const { Query, MultiQuery } = scope.settings;
  const queries: LabeledQuery[] = Query
    ? [{ identifier: 'QUERY', sql: Query }]
    : inExecutionOrder(MultiQuery ?? []);
  const datasets: Dataset[] = [];
  for (const { identifier, sql } of queries) {
    await attempt(
      scope,
      Query ? { property: 'Query' } : { property: 'MultiQuery', query: identifier },
      async () => {
        const query = oneStatement(sql);
        const columns = withDistinctNames(await declareQuery(scope.connection, query));
        await scope.connection.run('CLOSE user_query');
        const definition = JSON.stringify([
          scope.server.identity,
          scope.server.searchPath,
          query.trim().replaceAll('\r\n', '\n'),
        ]);
        datasets.push({
          name: identifier,
          parts: [identifier],
          kind: 'query',
          query,
          columns,
          key: [],
          estimatedRows: null,
          definition,
          layout: '',
        });
      },
    );
  }
  return datasets;
}

/** Takes over the connection, which holds the locks and the snapshot until the session closes. */
export async function openSource(connection: Connection, settings: ReaderSettings): Promise<SourceSession> {
  const problems: Problem[] = [];
  const scope: Scope = {
    connection,
    settings,
    server: await describeServer(connection),
    report: (problem) => problems.push(problem),
  };
  // READ COMMITTED lets the snapshot be taken after the locks, and partitions be listed after both.
  await connection.run(`BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; SET LOCAL lock_timeout = '60s'`);
  const listed = settings.Tables ? await listRelations(connection) : [];
  const selected = await lockReadable(
    scope,
    selectTables(listed, settings.Tables ?? [], settings.ExcludedTables ?? [], scope.report),
  );
  const queries = await describeQueries(scope);
  const [exported] = settings.ConsistentSnapshot
    ? await connection.run('SELECT pg_export_snapshot() AS id')
    : [];
  await warnOfUnreadChildren(scope, selected);
  const { tables, structures } = await describeTables(scope, selected);
  return {
    datasets: [...tables.keys(), ...queries],
    problems,
    snapshot: exported?.id ?? null,
    async split(dataset, freedom) {
      const table = tables.get(dataset);
      if (table)
        return splitTable(table, freedom, {
          connection,
          settings,
          version: scope.server.version,
          structures,
        });
      return wholeSplit(
        { query: dataset.query ?? '', columns: dataset.columns.map((column) => column.name) },
        null,
      );
    },
    planned: async () => (exported ? undefined : connection.close()),
    close: () => connection.close(),
  };
}
