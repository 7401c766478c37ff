import { error, type Problem, ProblemError, type TableDesign, type TableName } from '@headrace/core';
import type { Connection } from '../connection.ts';
import { quoteName, quoteNames, quoteTable, quoteText } from '../sql.ts';
import type { NativeType } from '../types.ts';
import { type Needed, neededTypes, type PlannedTypes } from './needed-types.ts';
import { LONGEST_NAME } from './table-names.ts';

/** A cast to a type whose name has a schema, as the server prints it, or a string, which may only look like one. */
const QUALIFIED_CAST = /'(?:[^']|'')*'|::("(?:[^"]|"")+"|[\w$]+)\.("(?:[^"]|"")+"|[\w$]+)/g;

export async function checkDesign(
  connection: Connection,
  table: TableName,
  design: TableDesign,
  planned: PlannedTypes,
): Promise<Problem[]> {
  const long = design.columns.filter(({ name }) => Buffer.byteLength(name) > LONGEST_NAME);
  return [
    ...long.map(({ name }) =>
      error(
        'bad-target-name',
        `Column ${name} is longer than PostgreSQL's ${LONGEST_NAME} bytes.`,
        'Give it a shorter name.',
      ),
    ),
    ...(await neededTypes(connection, table, design, planned)).problems,
  ];
}

export async function ensureSchema(connection: Connection, schema: string): Promise<void> {
  // IF NOT EXISTS would need the privilege even where the schema is there.
  const found = await connection.run('SELECT FROM pg_namespace WHERE nspname = $1', [schema]);
  if (found.length === 0) await connection.run(`CREATE SCHEMA ${quoteName(schema)}`);
}

export async function createTable(
  connection: Connection,
  table: TableName,
  design: TableDesign,
): Promise<void> {
  const { needed, problems } = await neededTypes(connection, table, design);
  const obstacle = problems.find(({ severity }) => severity === 'error');
  if (obstacle) throw new ProblemError(obstacle);
  const nameOf = (type: NativeType): string[] =>
    ('name' in type && needed.get(quoteTable([type.schema, type.name]))?.name) || [];

  function withMovedTypes(check: string): string {
    const quoted = (part: string): string => (part.startsWith('"') ? part : quoteName(part));
    return check.replace(QUALIFIED_CAST, (text, schema?: string, name = '') => {
      const moved = schema && needed.get(`${quoted(schema)}.${quoted(name)}`);
      return moved ? `::${quoteTable(moved.name)}` : text;
    });
  }

  function typeSql(type: NativeType): string {
    if (type.form === 'builtin') return type.sql;
    if (type.form === 'array') return `${typeSql(type.element)}[]`;
    if (type.form === 'multirange') {
      return quoteTable([
        nameOf(type.range)[0] ?? '',
        (type.range.form === 'range' && type.range.multirange) || '',
      ]);
    }
    return quoteTable(nameOf(type)) + (type.form === 'extension' ? type.modifier : '');
  }

  function createSql({ type, name }: Needed): string {
    const named = quoteTable(name);
    switch (type.form) {
      case 'enum':
        return `CREATE TYPE ${named} AS ENUM (${type.labels.map(quoteText).join(', ')})`;
      case 'domain':
        return `CREATE DOMAIN ${named} AS ${typeSql(type.base)} ${type.notNull ? 'NOT NULL' : ''} ${type.checks.map(withMovedTypes).join(' ')}`;
      case 'composite':
        return `CREATE TYPE ${named} AS (${type.fields.map((field) => `${quoteName(field.name)} ${typeSql(field.type)}`).join(', ')})`;
      case 'range': {
        const collation = type.collation ? `, collation = ${type.collation}` : '';
        // The server derives the usual name itself, and one before version 14 knows no other.
        const usual = type.name.includes('range')
          ? type.name.replace('range', 'multirange')
          : `${type.name}_multirange`;
        const multirange =
          type.multirange && type.multirange !== usual
            ? `, multirange_type_name = ${quoteTable([name[0] ?? '', type.multirange])}`
            : '';
        return `CREATE TYPE ${named} AS RANGE (subtype = ${typeSql(type.subtype)}${collation}${multirange})`;
      }
      case 'extension':
        return `CREATE EXTENSION IF NOT EXISTS ${quoteName(type.extension ?? '')} SCHEMA ${quoteName(name[0] ?? '')}`;
    }
  }

  for (const each of needed.values()) {
    if (each.exists) continue;
    await ensureSchema(connection, each.name[0] ?? '');
    // A domain's checks may name the types that were just made beside it.
    await connection.run(
      `SELECT set_config('search_path', $1 || ', ' || current_setting('search_path'), true)`,
      [quoteName(each.name[0] ?? '')],
    );
    await connection.runOne(createSql(each));
  }
  const lines = design.columns.map(
    ({ name, type, nullable }) =>
      `${quoteName(name)} ${typeSql(type.native as NativeType)}${nullable ? '' : ' NOT NULL'}`,
  );
  if (design.key.length > 0) lines.push(`PRIMARY KEY (${quoteNames(design.key)})`);
  await connection.runOne(`CREATE TABLE ${quoteTable(table)} (${lines.join(', ')})`);
}
