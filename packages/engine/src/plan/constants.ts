import { type Chunk, type Dataset, didYouMean, fail, type MappedValue } from '@headrace/core';

/** A ColumnMap value that is the same for every row of a chunk. */
export interface Constant {
  /** As a user would write it. */
  label: string;
  of(dataset: Dataset, chunk: Chunk, now: number): string | null;
}

const METADATA: Record<string, Constant['of']> = {
  TableName: (dataset) => dataset.name,
  EntityName: (dataset) => dataset.name,
  PartitionName: (_, chunk) => chunk.partition ?? null,
  OperationName: () => 'SELECT',
  ColumnCount: (dataset) => String(dataset.columns.length),
  OPERATION_TS: (_, __, now) => String(now),
  TimeStamp: (_, __, now) => new Date(now).toISOString(),
};

/** Throws a ProblemError for a key that no row of a snapshot has. */
export function constantFor(value: Exclude<MappedValue, { kind: 'column' }>): Constant {
  if (value.kind === 'literal') return { label: `'${value.text}'`, of: () => value.text };
  if (value.kind === 'userdata') {
    fail(
      'no-userdata',
      `@USERDATA(${value.key}) has no value, since nothing in the flow sets user data.`,
      "Use a 'literal' or a $VARIABLE.",
    );
  }
  const keys = Object.keys(METADATA);
  const [key, of] =
    Object.entries(METADATA).find(([name]) => name.toLowerCase() === value.key.toLowerCase()) ?? [];
  if (!of)
    fail(
      'unknown-metadata',
      `A snapshot's rows have no metadata ${value.key}.`,
      didYouMean(value.key, keys, `Use one of ${keys.join(', ')}.`),
    );
  return { label: `@METADATA(${key})`, of };
}
