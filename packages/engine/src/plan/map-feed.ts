import {
  type Column,
  error,
  type LogicalType,
  lossBetween,
  type Problem,
  placed,
  warning,
} from '@headrace/core';
import { asTargetColumns, keyOf, matchColumns } from './match-columns.ts';
import type { ColumnPlan, Feed, FeedDraft, PlanScope, Table } from './model.ts';

export type Mapping = Pick<Feed, 'columns' | 'rowKey' | 'format' | 'pathReason'>;

/** A constant is text, of any length. */
export function sentType({ value }: ColumnPlan): LogicalType {
  return 'column' in value ? value.column.type.logical : { kind: 'text', length: null, padded: false };
}

export function columnsRead(feed: Feed): Column[] {
  return feed.columns.flatMap(({ value }) => ('column' in value ? value.column : []));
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
      if (!('column' in value)) return { target, value, lossy: undefined };
      const source = value.column;
      const lossy = lossBetween(source.type.logical, target.type.logical);
      const message = `${source.name} of ${feed.dataset.name} is ${source.type.name} and ${target.name} of ${name} is ${target.type.name}: ${lossy}.`;
      const at = { property: 'AllowLossy', column: target.name };
      if (lossy && lossAllowed(feed, table, source.name, target.name))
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
  const pathReason = whyNotBinary(columns);
  return { columns, rowKey, format: pathReason ? 'text' : 'binary', pathReason };
}
