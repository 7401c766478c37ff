import { error, formatName, type Problem, type TableDesign, type TableName } from '@headrace/core';
import type { Connection } from '../connection.ts';
import { quoteName, quoteNames, quoteTable, quoteText } from '../sql.ts';
import { loadTypes, type NativeType } from '../types.ts';
import { LONGEST_NAME } from './table-names.ts';

type Custom = Exclude<NativeType, { form: 'builtin' | 'array' }>;

/** A type that the table needs, under the name that it has or will have in the target. */
interface Needed {
  type: Custom;
  name: string[];
  exists: boolean;
}

function ingredients(type: NativeType): NativeType[] {
  switch (type.form) {
    case 'array':
      return [type.element];
    case 'domain':
      return [type.base];
    case 'range':
      return [type.subtype];
    case 'composite':
      return type.fields.map((field) => field.type);
    default:
      return [];
  }
}

/** The type without the names and checks that do not shape its values. */
function signature(type: NativeType): unknown {
  const own = type.form === 'builtin' ? type.sql : type.form === 'extension' ? type.name : null;
  return [type.form, own, ingredients(type).map(signature)];
}

function canHold(existing: NativeType, wanted: Custom): boolean {
  if (existing.form === 'enum' && wanted.form === 'enum')
    return wanted.labels.every((label) => existing.labels.includes(label));
  return JSON.stringify(signature(existing)) === JSON.stringify(signature(wanted));
}

/** The custom types of a design, each after those that it is made of. */
async function neededTypes(
  connection: Connection,
  table: TableName,
  design: TableDesign,
): Promise<{ needed: Map<string, Needed>; problems: Problem[] }> {
  const needed = new Map<string, Needed>();
  const problems: Problem[] = [];

  async function visit(type: NativeType): Promise<void> {
    for (const inner of ingredients(type)) await visit(inner);
    if (type.form === 'builtin' || type.form === 'array' || needed.has(quoteTable([type.schema, type.name])))
      return;
    // A type that stood beside its table moves with it.
    const schema =
      design.source.length === 1 || type.schema === design.source.at(-2) ? (table[0] ?? '') : type.schema;
    const extension = type.form === 'extension' ? type.extension : null;
    const [found] = await connection.run<{ oid: string; schema: string }>(
      `SELECT t.oid, nspname AS schema FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace
      WHERE typname = $1 AND (nspname = $2 OR $3) ORDER BY nspname = $2 DESC`,
      [type.name, schema, type.form === 'extension'],
    );
    const name = [found?.schema ?? schema, type.name];
    needed.set(quoteTable([type.schema, type.name]), { type, name, exists: found !== undefined });
    if (found) {
      const existing = (await loadTypes(connection, [[found.oid, -1]]))([found.oid, -1]).native;
      const message = `The target already has a type ${formatName(name)}, and it differs from the source's.`;
      if (!canHold(existing, type))
        problems.push(
          error('type-differs', message, 'Alter or drop that type, or create the table yourself.'),
        );
    } else if (type.form === 'extension') {
      const offered = await connection.run('SELECT FROM pg_available_extensions WHERE name = $1', [
        extension,
      ]);
      const remedy = `Install ${extension ? `the ${extension} extension` : 'it'} there, or cast the column to text in a query.`;
      if (offered.length === 0)
        problems.push(error('type-missing', `The target has no type ${type.name}.`, remedy));
    }
  }

  for (const column of design.columns) await visit(column.type.native as NativeType);
  return { needed, problems };
}

export async function checkDesign(
  connection: Connection,
  table: TableName,
  design: TableDesign,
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
    ...(await neededTypes(connection, table, design)).problems,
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
  const { needed } = await neededTypes(connection, table, design);

  function typeSql(type: NativeType): string {
    if (type.form === 'builtin') return type.sql;
    if (type.form === 'array') return `${typeSql(type.element)}[]`;
    const name = needed.get(quoteTable([type.schema, type.name]))?.name ?? [];
    return quoteTable(name) + (type.form === 'extension' ? type.modifier : '');
  }

  function createSql({ type, name }: Needed): string {
    const named = quoteTable(name);
    switch (type.form) {
      case 'enum':
        return `CREATE TYPE ${named} AS ENUM (${type.labels.map(quoteText).join(', ')})`;
      case 'domain':
        return `CREATE DOMAIN ${named} AS ${typeSql(type.base)} ${type.notNull ? 'NOT NULL' : ''} ${type.checks.join(' ')}`;
      case 'composite':
        return `CREATE TYPE ${named} AS (${type.fields.map((field) => `${quoteName(field.name)} ${typeSql(field.type)}`).join(', ')})`;
      case 'range':
        return `CREATE TYPE ${named} AS RANGE (subtype = ${typeSql(type.subtype)})`;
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
