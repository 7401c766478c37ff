import {
  type Column,
  error,
  type LogicalType,
  lossBetween,
  type Problem,
  placed,
  type ReadRequest,
  warning,
} from '@headrace/core';
import { ANY_TEXT, constantLoss } from './constants.ts';
import { asTargetColumns, keyOf, matchColumns } from './match-columns.ts';
import type { ColumnPlan, Feed, FeedDraft, PlanScope, Table } from './model.ts';

export type Mapping = Pick<Feed, 'columns' | 'rowKey' | 'format' | 'pathReason'>;

/** A constant is text, of any length. */
export function sentType({ value }: ColumnPlan): LogicalType {
  return 'column' in value ? value.column.type.logical : ANY_TEXT;
}

export function columnsRead(feed: Feed): ReadRequest['columns'] {
  return feed.columns.flatMap(({ value, target }) =>
    'column' in value ? { ...value.column, into: target.type.logical } : [],
  );
}

/** What a value is, and how the column could change it. */
function judge(
  value: ColumnPlan['value'],
  target: Column,
  dataset: string,
): { source: string; what: string; lossy: string | undefined } {
  if (!('column' in value))
    return {
      source: target.name,
      what: `The value is ${value.label}`,
      lossy: constantLoss(value, target.type.logical),
    };
  const { name, type } = value.column;
  return {
    source: name,
    what: `${name} of ${dataset} is ${type.name}`,
    lossy: lossBetween(type.logical, target.type.logical),
  };
}

/** An entry may be a column of either side, alone or after its table's name. */
function lossAllowed(feed: FeedDraft, table: Table, source: string, target: string): boolean {
  const { allowLossy } = feed.writer.options;
  if (typeof allowLossy === 'boolean') return allowLossy;
  const full = [
    [...feed.dataset.parts, source],
    [...table.target.parts, target],
  ].map((parts) => `.${parts.join('.')}`.toLowerCase());
  return allowLossy.some((entry) =>
    full.some((name) => name.endsWith(`.${entry.replaceAll('"', '').toLowerCase()}`)),
  );
}

function whyNotBinary(columns: readonly ColumnPlan[]): string | undefined {
  if (columns.length === 0) return 'no column is written';
  for (const { target, value } of columns) {
    if (!('column' in value)) return `${target.name} is a constant`;
    const { type } = value.column;
    if (type.wire === null) return `${target.name} is ${type.name}, which has no portable binary form`;
    if (type.wire !== target.type.wire) return `${target.name} goes from ${type.name} to ${target.type.name}`;
  }
  return undefined;
}

/** Throws a ProblemError when the columns cannot be matched. */
export function mapFeed(feed: FeedDraft, table: Table, scope: PlanScope): Mapping {
  const { name } = table.target;
  const report = (problem: Problem): void =>
    scope.report(placed(problem, { node: feed.writer.node.id, property: 'Tables', table: name }));
  const made = table.action === 'none' || table.action === 'truncate' ? null : table.design;
  const targets = made ? asTargetColumns(made.columns) : (table.current?.columns ?? []);
  const matches = matchColumns(feed, name, targets, report);

  const columns = matches
    .toSorted((a, b) => Number('column' in b.value) - Number('column' in a.value))
    .map(({ target, value }): ColumnPlan => {
      const { source, what, lossy } = judge(value, target, feed.dataset.name);
      const message = `${what} and ${target.name} of ${name} is ${target.type.name}: ${lossy}.`;
      const at = { property: 'AllowLossy', column: target.name };
      if (lossy && lossAllowed(feed, table, source, target.name))
        report(warning('lossy-allowed', message, undefined, at));
      else if (lossy)
        report(
          error(
            'lossy',
            message,
            `Change the target column's type, or accept it with AllowLossy: '${target.name}'.`,
            at,
          ),
        );
      return { target, value, lossy };
    });

  const rowKey = keyOf(feed, name, targets, matches, made ? made.key : (table.current?.key ?? []));
  const written =
    rowKey.length > 0 && rowKey.every((key) => columns.some(({ target }) => target.name === key));
  if (feed.writer.options.keyFirst === 'required' && !written) {
    report(
      error(
        'merge-needs-key',
        `MERGE needs a key of ${name} that ${feed.dataset.name} fills.`,
        'Add KeyColumns(...) to the mapping.',
        { property: 'Mode' },
      ),
    );
  }
  const merged = rowKey
    .map((key) => columns.find(({ target }) => target.name === key)?.value)
    .map((value) => value && 'column' in value && value.column.name);
  if (
    feed.writer.options.keyFirst === 'required' &&
    written &&
    feed.dataset.key.some((key) => !merged.includes(key))
  ) {
    const message = `${feed.dataset.name} has the key (${feed.dataset.key.join(', ')}) and is merged by (${rowKey.join(', ')}), so rows that agree in the latter become one.`;
    report(
      warning('merge-key-differs', message, 'Check that KeyColumns tells the rows apart.', {
        property: 'Mode',
      }),
    );
  }
  const pathReason = whyNotBinary(columns);
  return { columns, rowKey, format: pathReason ? 'text' : 'binary', pathReason };
}
