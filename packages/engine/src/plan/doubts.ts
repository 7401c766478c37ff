// Without receipts, a commit may have taken effect unseen. Its rows were recorded just before it,
// so the table's row count can usually tell.
import { type FeedRecord, rowsLanded, sumReceipts } from '@headrace/core';
import { atNode } from '../nodes.ts';
import type { Assessed, PlanScope } from './model.ts';

export function countRows(table: Assessed, scope: PlanScope): Promise<number> {
  return atNode(
    table.writer,
    scope.sessions.target(table.writer).countRows(table.target.parts, table.staged),
  );
}

export function rowsInDoubt(records: readonly FeedRecord[]): number {
  const { rows, skipped } = sumReceipts(records.flatMap((record) => Object.values(record.unconfirmed ?? {})));
  return rows - skipped;
}

/** Confirms or forgets the unconfirmed chunks when the count shows that all landed or that none did. */
export async function settleDoubts(table: Assessed, scope: PlanScope): Promise<void> {
  const doubted = rowsInDoubt(table.mine);
  if (doubted === 0 || !table.current) return;
  const expected = (table.mine[0]?.terms.rowsBefore ?? 0) + rowsLanded(table.mine);
  const extra = (await countRows(table, scope)) - expected;
  // A merge changes the count by any amount, and can simply be repeated.
  const merging = table.feeds.every((feed) => feed.writer.options.keyFirst === 'required');
  if (extra !== 0 && extra !== doubted && !merging) return;
  for (const record of table.mine) {
    if (extra === doubted && !merging) Object.assign(record.receipts, record.unconfirmed);
    record.unconfirmed = undefined;
  }
}
