import { createHash } from 'node:crypto';
import {
  error,
  formatName,
  formatPattern,
  type NamePart,
  type Problem,
  type TableName,
  type TableRequest,
} from '@headrace/core';
import { OWN_PREFIX } from '../../database/select-tables.ts';
import type { Relation, Server } from '../catalog-facts.ts';

/** The server would cut a longer name without a word. */
export const LONGEST_NAME = 63;

/** Where a replacement is loaded before it takes the table's place. */
export function stageOf(table: TableName): TableName {
  const hash = createHash('sha256')
    .update(table.at(-1) ?? '')
    .digest('hex');
  return [table.at(-2) ?? '', `${OWN_PREFIX}stage_${hash.slice(0, 16)}`];
}

export function destinationOf({ table, staged }: { table: TableName; staged: boolean }): TableName {
  return staged ? stageOf(table) : table;
}

interface Wanted {
  written: string;
  /** As PostgreSQL would create it: unquoted text in lower case. */
  folded: string;
  exact: boolean;
}

function fill(part: NamePart, source: string, keepCase: boolean): Wanted {
  const filled = part.pieces.length > 1;
  const pieces = part.quoted ? part.pieces : part.pieces.map((piece) => piece.toLowerCase());
  return {
    written: part.pieces.join(source),
    folded: pieces.join(keepCase || part.quoted ? source : source.toLowerCase()),
    exact: part.quoted || (filled && keepCase),
  };
}

/** The existing name that is meant, else the name to create. */
function choose({ written, folded, exact }: Wanted, alike: readonly string[]): string {
  if (alike.includes(folded) || exact) return folded;
  return alike.find((name) => name === written) ?? (alike.length === 1 && alike[0] ? alike[0] : folded);
}

/** Resolves mapped names to `[schema, table]` as a user of PostgreSQL would expect. */
export function nameResolver(
  server: Server,
  schemas: string[],
  relations: Relation[],
): (request: TableRequest) => TableName | Problem {
  const byName = Map.groupBy(relations, (relation) => relation.parts[2]?.toLowerCase());
  return ({ pattern, source, keepCase }) => {
    const [table, schema, database] = pattern
      .toReversed()
      .map((part, index) => fill(part, source.at(-1 - index) ?? '', keepCase));
    const refuse = (message: string, remedy: string): Problem => error('bad-target-name', message, remedy);
    if (!table) return refuse('The target has no name.', 'Name it.');
    if (
      database &&
      pattern[0]?.pieces.length === 1 &&
      database.written.toLowerCase() !== server.database.toLowerCase()
    ) {
      return refuse(
        `${formatPattern(pattern)} is not in database ${server.database}, which the writer connects to.`,
        'Write schema.table, or change the URL.',
      );
    }
    const alike = byName.get(table.folded.toLowerCase()) ?? [];
    const visible = alike.filter((relation) => relation.visible && relation.parts[1] !== 'pg_catalog');
    const found = choose(
      table,
      visible.map((relation) => relation.parts[2] ?? ''),
    );
    const schemaName = schema?.folded
      ? choose(
          schema,
          schemas.filter((name) => name.toLowerCase() === schema.folded.toLowerCase()),
        )
      : (visible.find((relation) => relation.parts[2] === found)?.parts[1] ?? server.defaultSchema);
    if (!schemaName)
      return refuse(
        `${formatPattern(pattern)} has no schema, and the user has no default one.`,
        'Write schema.table.',
      );
    const name = [
      schemaName,
      choose(
        table,
        alike.filter(({ parts }) => parts[1] === schemaName).map(({ parts }) => parts[2] ?? ''),
      ),
    ];
    if (name.some((part) => Buffer.byteLength(part) > LONGEST_NAME)) {
      return refuse(
        `${formatName(name)} is longer than PostgreSQL's ${LONGEST_NAME} bytes.`,
        'Map it to a shorter name.',
      );
    }
    return name[1]?.startsWith(OWN_PREFIX)
      ? refuse(`Names that begin with ${OWN_PREFIX} are Headrace's own.`, 'Map it to another name.')
      : name;
  };
}
