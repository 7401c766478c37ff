import type { BatchFormat, Column } from '@headrace/core';
import { quoteName, quoteNames, quoteTable, quoteText } from '../sql.ts';
import type { NativeType } from '../types.ts';
import { queryAsTable } from './user-query.ts';

export type Origin = { table: string[]; kind: string } | { query: string; columns: string[] };

/** Half-open. A null end has no bound. */
export type Range =
  | { key: string[]; from: string[] | null; to: string[] | null }
  | { nullKey: string }
  | { fromBlock: number | null; toBlock: number | null };

export type ChunkHandle = { origin: Origin; range: Range | null };

/** An inheritance parent is read alone, since its children are tables of their own. */
export function originSql(origin: Origin): string {
  if ('query' in origin) return queryAsTable(origin.query, origin.columns);
  return `${origin.kind === 'r' ? 'ONLY ' : ''}${quoteTable(origin.table)}`;
}

function conditions(range: Range): (string | null)[] {
  if ('nullKey' in range) return [`${quoteName(range.nullKey)} IS NULL`];
  if ('key' in range) {
    const compare = (operator: string, bound: string[] | null): string | null =>
      bound && `(${quoteNames(range.key)}) ${operator} (${bound.map(quoteText).join(', ')})`;
    return [compare('>=', range.from), compare('<', range.to)];
  }
  const compare = (operator: string, block: number | null): string | null =>
    block === null ? null : `ctid ${operator} ${quoteText(`(${block},0)`)}::tid`;
  return [compare('>=', range.fromBlock), compare('<', range.toBlock)];
}

function isMoney(type: NativeType): boolean {
  return type.form === 'domain' ? isMoney(type.base) : type.form === 'builtin' && type.sql === 'money';
}

export function copyChunkSql(
  { origin, range }: ChunkHandle,
  columns: readonly Column[],
  format: BatchFormat,
): string {
  // Money's own text has a currency sign, which no other type would accept.
  const cells = columns.map(
    ({ name, type }) =>
      quoteName(name) + (format === 'text' && isMoney(type.native as NativeType) ? '::numeric' : ''),
  );
  const where = range ? ` WHERE ${conditions(range).filter(Boolean).join(' AND ')}` : '';
  return `COPY (SELECT ${cells.join(', ')} FROM ${originSql(origin)}${where}) TO STDOUT (FORMAT ${format})`;
}
