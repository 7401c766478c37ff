import type { Json } from '../document.ts';
import { LIMITS } from '../limits.ts';
import { error, fail, type Problem } from '../problem.ts';
import { didYouMean } from '../suggest.ts';

export interface LabeledQuery {
  /** In upper case. */
  identifier: string;
  sql: string;
  priority?: number;
}

const FIELDS = ['QueryIdentifier', 'Query', 'Priority'];
const FORM = 'Write a list such as [{"QueryIdentifier": "LOW", "Query": "SELECT ...", "Priority": 1}].';

/** Real files break lines inside JSON strings, which JSON itself forbids. */
function parseLenientJson(text: string): Json {
  const strict = text.replace(/"(?:[^"\\]|\\.)*"/gs, (string) =>
    string.replace(/[\n\r\t]/g, (control) => JSON.stringify(control).slice(1, -1)),
  );
  try {
    return JSON.parse(strict);
  } catch {
    return fail('bad-value', 'The queries are not valid JSON.', FORM);
  }
}

function readQuery(item: Json, position: number, report: (problem: Problem) => void): LabeledQuery {
  if (typeof item !== 'object' || item === null || Array.isArray(item)) {
    fail('bad-value', `Query ${position} is not an object.`, FORM);
  }
  const fields = new Map(Object.entries(item).map(([key, value]) => [key.toLowerCase(), value]));
  const text = (key: string): string => {
    const value = fields.get(key) ?? '';
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  };
  const identifier = text('queryidentifier').trim().toUpperCase();
  const label = identifier || `number ${position}`;
  const refuse = (code: string, message: string, remedy: string): void =>
    report(error(code, message, remedy, identifier ? { query: identifier } : {}));

  for (const key of Object.keys(item)) {
    if (FIELDS.some((field) => field.toLowerCase() === key.toLowerCase())) continue;
    const remedy = didYouMean(key, FIELDS, `The fields are ${FIELDS.join(', ')}.`);
    refuse('unknown-query-field', `Query ${label} has an unknown field ${key}.`, remedy);
  }
  if (!/^\w+$/.test(text('queryidentifier').trim())) {
    refuse(
      'bad-query-identifier',
      identifier
        ? `${identifier} is not a valid Query Identifier.`
        : `Query ${label} has no Query Identifier.`,
      'Name the query with letters, digits and underscores.',
    );
  }
  const sql = text('query');
  if (sql.trim() === '') refuse('empty-query', `Query ${label} has no text.`, 'Enter one SELECT statement.');

  const written = text('priority').trim();
  if (written === '') return { identifier, sql };
  const priority = /^\d+$/.test(written) ? Number(written) : 0;
  if (priority < 1 || priority > LIMITS.queries) {
    refuse(
      'bad-query-priority',
      `Query ${label} has priority ${written}.`,
      `Use a whole number from 1 to ${LIMITS.queries}, or none.`,
    );
  }
  return { identifier, sql, priority };
}

/** Reads `MultiQuery` in written order, reporting each broken rule. Throws if it is no list of objects. */
export function parseQueryList(value: Json, report: (problem: Problem) => void): LabeledQuery[] {
  const list = typeof value === 'string' ? parseLenientJson(value) : value;
  if (!Array.isArray(list)) fail('bad-value', 'The queries are not a list.', FORM);
  if (list.length > LIMITS.queries) {
    fail(
      'too-many-queries',
      `There are ${list.length} queries, and a reader takes at most ${LIMITS.queries}.`,
      'Move some to a second reader.',
    );
  }
  const queries = list.map((item, index) => readQuery(item, index + 1, report));
  queries.forEach(({ identifier, priority }, index) => {
    const earlier = queries.slice(0, index);
    const at = { query: identifier };
    if (identifier && earlier.some((query) => query.identifier === identifier)) {
      const message = `Two queries are named ${identifier}; identifiers ignore case.`;
      report(error('duplicate-query-identifier', message, 'Rename one of them.', at));
    }
    const rival = earlier.find((query) => priority !== undefined && query.priority === priority);
    if (rival) {
      const message = `Queries ${rival.identifier} and ${identifier} both have priority ${priority}.`;
      report(error('duplicate-query-priority', message, 'Give each query its own priority.', at));
    }
  });
  return queries;
}

/** The value of `MultiQuery` for these queries. */
export function printQueryList(queries: readonly LabeledQuery[]): Json {
  return queries.map(({ identifier, sql, priority }) => ({
    QueryIdentifier: identifier,
    Query: sql,
    ...(priority === undefined ? {} : { Priority: priority }),
  }));
}

/** Lower priorities first; queries without one follow in written order. */
export function inExecutionOrder(queries: readonly LabeledQuery[]): LabeledQuery[] {
  const last = LIMITS.queries + 1;
  return queries.toSorted((a, b) => (a.priority ?? last) - (b.priority ?? last));
}
