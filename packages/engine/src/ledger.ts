import {
  type FeedRecord,
  fail,
  type Json,
  type ProgressStore,
  RECEIPT_FORMAT,
  type TargetTable,
} from '@headrace/core';

// Where a target cannot keep receipts, its records are kept in our own store. They are then not
// committed with the rows, so they only ever claim a whole feed.

function keyOf(table: TargetTable): string {
  return `records ${table.lastingId}`;
}

export async function readLedger(progress: ProgressStore, table: TargetTable): Promise<FeedRecord[]> {
  const records = ((await progress.read(keyOf(table))) ?? []) as unknown as FeedRecord[];
  if (records.some((record) => record.format > RECEIPT_FORMAT)) {
    fail(
      'receipts-too-new',
      `The progress of ${table.name} was saved by a newer release.`,
      'Use a newer Headrace.',
    );
  }
  return records;
}

export function writeLedger(
  progress: ProgressStore,
  table: TargetTable,
  records: FeedRecord[],
): Promise<void> {
  return progress.write(keyOf(table), JSON.parse(JSON.stringify(records)) as Json);
}
