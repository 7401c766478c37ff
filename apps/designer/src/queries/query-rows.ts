import {
  type FlowNode,
  isUnset,
  type Json,
  type Problem,
  parseQueryList,
  printQueryList,
  toProblem,
} from '@headrace/core';
import { readProperty, textOf, withProperty } from '../draft/properties.ts';

/** The name by which writers map the rows of a legacy `Query`. */
export const LEGACY_IDENTIFIER = 'QUERY';

/** What queries cannot be combined with. */
const TABLE_SELECTION = ['Tables', 'ExcludedTables'];

/** A query as the dialog edits it: every field is text, right or wrong. */
export interface QueryRow {
  key: number;
  identifier: string;
  sql: string;
  priority: string;
  /** It came from the `Query` property. */
  legacy?: true;
}

export type QueryField = 'identifier' | 'sql' | 'priority';

/** The node's legacy query and its labeled ones; undefined when `MultiQuery` is no list of queries. */
export function readQueries(node: FlowNode): QueryRow[] | undefined {
  const [sql, list] = [readProperty(node, 'Query'), readProperty(node, 'MultiQuery')];
  const legacy: QueryRow[] = isUnset(sql)
    ? []
    : [{ key: 0, identifier: LEGACY_IDENTIFIER, sql: textOf(sql), priority: '', legacy: true }];
  try {
    const labeled = isUnset(list) ? [] : parseQueryList(list, () => {});
    return [
      ...legacy,
      ...labeled.map((query, at) => ({ ...query, key: at + 1, priority: textOf(query.priority) })),
    ];
  } catch {
    return undefined;
  }
}

export function blankQuery(rows: readonly QueryRow[]): QueryRow {
  return { key: Math.max(0, ...rows.map(({ key }) => key)) + 1, identifier: '', sql: '', priority: '' };
}

/** A legacy query stays one for as long as it is alone and has nothing that only `MultiQuery` can hold. */
export function staysLegacy(rows: readonly QueryRow[]): boolean {
  const [only, second] = rows;
  return !second && only?.legacy === true && only.identifier === LEGACY_IDENTIFIER && only.priority === '';
}

function asWritten(rows: readonly QueryRow[]): Json {
  return rows.map((row) => ({ QueryIdentifier: row.identifier, Query: row.sql, Priority: row.priority }));
}

/** Each row's problems. Of two rows that clash, the later one has the problem. */
export function problemsByRow(rows: readonly QueryRow[]): Problem[][] {
  let earlier: Problem[] = [];
  return rows.map((_, index) => {
    const soFar: Problem[] = [];
    try {
      parseQueryList(asWritten(rows.slice(0, index + 1)), (problem) => soFar.push(problem));
    } catch (thrown) {
      return [toProblem(thrown)];
    }
    const own = [...soFar];
    for (const { message } of earlier)
      own.splice(
        own.findIndex((problem) => problem.message === message),
        1,
      );
    earlier = soFar;
    return own;
  });
}

export function fieldOf({ code }: Problem): QueryField {
  if (code.endsWith('-identifier')) return 'identifier';
  return code.endsWith('-priority') ? 'priority' : 'sql';
}

/** The properties of the node that stand in the way of queries. */
export function tableSelectionOf(node: FlowNode): string[] {
  return TABLE_SELECTION.filter((name) => !isUnset(readProperty(node, name)));
}

/** `rows` must have no problems. */
export function withQueries(node: FlowNode, rows: readonly QueryRow[]): FlowNode {
  const legacy = staysLegacy(rows);
  const list =
    legacy || rows.length === 0 ? undefined : printQueryList(parseQueryList(asWritten(rows), () => {}));
  return withProperty(withProperty(node, 'Query', legacy ? rows[0]?.sql : undefined), 'MultiQuery', list);
}
