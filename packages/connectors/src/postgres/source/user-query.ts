import { type Column, fail } from '@headrace/core';
import type { Connection } from '../connection.ts';
import { amended, serverError } from '../errors.ts';
import { quoteNames } from '../sql.ts';
import { loadTypes, type TypeReference } from '../types.ts';

/** Comments, strings, quoted names and words, so that a `;` inside one is not taken for the end. */
const TOKEN =
  /--[^\n\r]*|\/\*|[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|(\$(?:[\p{L}_][\p{L}\d_]*)?\$).*?\1|[\p{L}_][\p{L}\d_$]*|\S/gsu;

function endOfComment(sql: string, from: number): number {
  let depth = 1;
  for (const mark of sql.slice(from).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return from + mark.index + 2;
  }
  return sql.length;
}

/**
 * The text without the `;` and comments that may follow it. The server is what enforces one
 * statement; the check here only gives the better message.
 */
export function oneStatement(sql: string): string {
  const tokens = new RegExp(TOKEN);
  let end: number | undefined;
  for (let token = tokens.exec(sql); token; token = tokens.exec(sql)) {
    if (token[0] === '/*') tokens.lastIndex = endOfComment(sql, tokens.lastIndex);
    else if (token[0] === ';') end ??= token.index;
    else if (end !== undefined && !token[0].startsWith('--')) {
      fail('several-statements', 'The query holds more than one statement.', 'Keep one SELECT statement.', {
        offset: token.index,
      });
    }
  }
  return sql.slice(0, end);
}

/** The query as a table whose columns have these names. */
export function queryAsTable(sql: string, names: readonly string[]): string {
  return `(${sql}\n) query${names.length > 0 ? `(${quoteNames(names)})` : ''}`;
}

const ONLY_SELECT = 'A query must be one SELECT statement that only reads.';
const DECLARE = 'DECLARE user_query NO SCROLL CURSOR FOR ';

/** Points an error at its place in the user's text. The server counts code points from 1. */
function located(thrown: unknown, sql: string): unknown {
  const cause = serverError(thrown);
  if (cause?.message.includes('DECLARE CURSOR')) {
    return amended(thrown, () => ({
      code: 'read-only',
      message: 'The query would change data.',
      remedy: ONLY_SELECT,
    }));
  }
  if (!cause?.position) return thrown;
  const offset = [...sql].slice(0, Math.max(0, Number(cause.position) - 1 - DECLARE.length)).join('').length;
  const notSelect =
    cause.code === '42601' &&
    /^(insert|update|delete|merge|create|drop|alter|truncate|call|do|copy|set|grant|explain|show)\b/i.test(
      sql.slice(offset),
    );
  return amended(thrown, ({ at, remedy }) => ({
    at: { ...at, offset },
    remedy: notSelect ? ONLY_SELECT : remedy,
  }));
}

/**
 * Opens the query as the cursor `user_query` without running it, and returns its columns as the
 * server names them. A cursor takes nothing but one complete SELECT, so what passes here is safe
 * to put in brackets.
 */
export async function declareQuery(connection: Connection, sql: string): Promise<Column[]> {
  await connection.runOne(DECLARE + sql).catch((thrown) => {
    throw located(thrown, sql);
  });
  const { fields } = await connection.runOne('FETCH 0 FROM user_query');
  const reference = (field: (typeof fields)[number]): TypeReference => [
    String(field.dataTypeID),
    field.dataTypeModifier,
  ];
  const typeOf = await loadTypes(connection, fields.map(reference));
  return fields.map((field) => ({ name: field.name, type: typeOf(reference(field)), nullable: true }));
}

/** A join may repeat a name, and a table may not: the second `id` becomes `id_2`. */
export function withDistinctNames(columns: readonly Column[]): Column[] {
  const taken = new Set(columns.map((column) => column.name));
  const seen = new Set<string>();
  return columns.map((column) => {
    let { name } = column;
    for (let number = 2; seen.has(name) || (name !== column.name && taken.has(name)); number++) {
      name = `${[...column.name].slice(0, 58).join('')}_${number}`;
    }
    seen.add(name);
    return { ...column, name };
  });
}
