import { type Chunk, formatName, type Split, type SplitFreedom } from '@headrace/core';
import { chunkCount, type Sizing } from '../../database/chunk-count.ts';
import type { ReaderSettings } from '../../database-reader/spec.ts';
import type { Structure } from '../catalog-facts.ts';
import type { Connection } from '../connection.ts';
import { quoteName, quoteNames } from '../sql.ts';
import { type ChunkHandle, type Origin, originSql, type Range } from './chunk-sql.ts';
import { estimateRows, type Storage } from './storage.ts';

export interface SourceTable {
  origin: Origin & { table: string[] };
  structure: Structure;
  /** The primary key, or the user's KeyColumns. */
  key: string[];
  storage: Storage[];
  /** Whether to read each partition by its own name. */
  byPartition: boolean;
}

/** What is cut into ranges: a whole table, or one partition. */
interface Piece {
  origin: Origin;
  storage: Storage[];
  structure: Structure;
  partition?: string;
}

interface SplitKey {
  columns: string[];
  nullable: boolean;
  indexed: boolean;
}

const ORDERED = ['integer', 'decimal', 'text', 'date', 'time', 'timestamp', 'binary', 'uuid', 'boolean'];
const SAMPLE_PAGES_PER_CHUNK = 60;
/** With few chunks the slowest decides when the load ends, so they get a finer sample. */
const LEAST_SAMPLE = { pages: 6000, rows: 40_000 };
const SAMPLE_ROWS_PER_CHUNK = 400;
/** Below this, reading in key order jumps around the table. */
const SCATTERED = 0.5;
const LONGEST_BOUND_SHOWN = 40;

/** The leading columns of a key that have a built-in order. A nullable column can only stand alone. */
function splitKey(structure: Structure, key: string[]): SplitKey | undefined {
  const columns: string[] = [];
  for (const name of key) {
    const column = structure.columns.find((each) => each.name === name);
    if (!column || !ORDERED.includes(column.type.logical.kind) || !column.type.wire?.match(/^postgres:\w+:/))
      break;
    if (column.nullable && columns.length > 0) break;
    columns.push(name);
    if (column.nullable) break;
  }
  const first = structure.columns.find((each) => each.name === columns[0]);
  const indexed = structure.indexes.some((index) => index.columns[0] === first?.name);
  return first && { columns, nullable: first.nullable, indexed };
}

/** A sample of about this many pages, from a piece that has `pages`. */
function sampled(piece: Piece, pages: number, wanted: number): { from: string; fraction: number } {
  const fraction = Math.min(1, wanted / Math.max(pages, 1));
  return { from: `${originSql(piece.origin)} TABLESAMPLE SYSTEM (${fraction * 100})`, fraction };
}

/** The server orders the keys and picks the quantiles. A poor sample costs balance, never rows. */
async function keyRanges(
  connection: Connection,
  piece: Piece,
  key: SplitKey,
  size: Size,
  count: number,
): Promise<Range[]> {
  const { from, fraction } = sampled(
    piece,
    size.pages,
    Math.max(count * SAMPLE_PAGES_PER_CHUNK, LEAST_SAMPLE.pages),
  );
  const kept = Math.min(
    1,
    Math.max(count * SAMPLE_ROWS_PER_CHUNK, LEAST_SAMPLE.rows) / Math.max(size.rows * fraction, 1),
  );
  const aliases = key.columns.map((_, index) => `k${index}`).join(', ');
  const { rows } = await connection.runOne(`
    SELECT DISTINCT ON (tile) ${aliases} FROM (
      SELECT ntile(${count}) OVER (ORDER BY ${aliases}) AS tile, ${aliases} FROM (
        SELECT ${quoteNames(key.columns)} FROM ${from}
        WHERE random() < ${kept} AND ${quoteName(key.columns[0] ?? '')} IS NOT NULL) sample(${aliases})) tiles
    WHERE tile > 1 ORDER BY tile, ${aliases}`);
  const bounds = (rows as string[][]).filter(
    (bound, index) => JSON.stringify(bound) !== JSON.stringify(rows[index - 1]),
  );
  if (bounds.length === 0) return [];
  const ranges: Range[] = [null, ...bounds].map((from, index) => ({
    key: key.columns,
    from,
    to: bounds[index] ?? null,
  }));
  return key.nullable ? [...ranges, { nullKey: key.columns[0] ?? '' }] : ranges;
}

/** Through a partitioned root, a range takes those blocks of every partition. */
function blockRanges(piece: Piece, wanted: number): Range[] {
  const pages = piece.storage.reduce((most, each) => Math.max(most, each.pages), 0);
  const count = Math.min(wanted, pages);
  const bound = (index: number): number | null =>
    index % count === 0 ? null : Math.floor((pages * index) / count);
  return count < 2
    ? []
    : Array.from({ length: count }, (_, index) => ({ fromBlock: bound(index), toBlock: bound(index + 1) }));
}

function label(range: Range | null): string {
  if (!range) return 'all rows';
  if ('nullKey' in range) return `${range.nullKey} is NULL`;
  // Of a composite key, the first column says enough.
  const show = (bound: string[] | null): string | undefined =>
    bound?.[0]?.slice(0, LONGEST_BOUND_SHOWN).toWellFormed();
  const [what, from, to] =
    'key' in range
      ? [range.key[0], show(range.from), show(range.to)]
      : ['blocks', range.fromBlock ?? undefined, range.toBlock ?? undefined];
  if (from === undefined) return `${what} below ${to}`;
  return to === undefined ? `${what} from ${from}` : `${what} from ${from} to ${to}`;
}

interface Size {
  rows: number;
  pages: number;
  bytes: number;
}

async function sizeOf(connection: Connection, piece: Piece, sizing: Sizing): Promise<Size | undefined> {
  const estimate = estimateRows(piece.storage);
  if (estimate === null) return undefined;
  const sum = (field: 'pages' | 'bytes'): number =>
    piece.storage.reduce((total, each) => total + each[field], 0);
  const size = { rows: estimate, pages: sum('pages'), bytes: sum('bytes') };
  if (!sizing.chunkRows || piece.storage.every((each) => each.rows !== null)) return size;
  const { from, fraction } = sampled(piece, size.pages, 500);
  const [counted] = await connection.run(`SELECT count(*) FROM ${from}`);
  return { ...size, rows: Math.round(Number(counted?.count) / fraction) };
}

async function rangesOf(
  connection: Connection,
  piece: Piece,
  tableKey: string[],
  sizing: Sizing,
  blocksAllowed: boolean,
): Promise<Range[]> {
  const size = await sizeOf(connection, piece, sizing);
  const count = size ? chunkCount(size, sizing) : 1;
  if (!size || count < 2) return [];
  const unique = piece.structure.indexes.filter((index) => index.unique).map((index) => index.columns);
  const keys = [tableKey, ...unique].flatMap((columns) => splitKey(piece.structure, columns) ?? []);
  const key = keys.find((each) => each.indexed) ?? keys[0];
  const scattered = piece.storage.some(
    (each) => Math.abs(each.correlations?.[key?.columns[0] ?? ''] ?? 1) < SCATTERED,
  );
  if (blocksAllowed && (!key?.indexed || scattered)) return blockRanges(piece, count);
  if (!key) return [];
  // Without an index every range scans the whole table, so there are only as many as help.
  return keyRanges(
    connection,
    piece,
    key,
    size,
    key.indexed || sizing.chunkRows ? count : Math.min(count, sizing.threads),
  );
}

export interface SplitScope {
  connection: Connection;
  settings: ReaderSettings;
  version: number;
  /** Of partitions, by oid. */
  structures: Map<string, Structure>;
}

export function wholeSplit(origin: Origin, estimatedRows: number | null): Split {
  const handle: ChunkHandle = { origin, range: null };
  return {
    method: 'whole',
    resumable: true,
    chunks: [{ id: '1', label: label(null), estimatedRows, handle }],
  };
}

export async function splitTable(
  table: SourceTable,
  freedom: SplitFreedom,
  scope: SplitScope,
): Promise<Split> {
  if (freedom === 'whole' || table.storage.length === 0)
    return wholeSplit(table.origin, estimateRows(table.storage));
  const { ParallelThreads: threads, ChunkRows: chunkRows, ConsistentSnapshot } = scope.settings;
  const sizing = { threads, chunkRows, tableBytes: table.storage.reduce((sum, each) => sum + each.bytes, 0) };
  // Before version 14 a block range scans the whole table.
  const blocksAllowed =
    freedom === 'any' && ConsistentSnapshot && scope.version >= 14 && (threads > 1 || !!chunkRows);
  const pieces: Piece[] = table.byPartition
    ? table.storage.map((each) => ({
        origin: { table: [...each.name], kind: each.kind },
        storage: [each],
        structure: scope.structures.get(each.oid) ?? table.structure,
        partition: formatName(each.name),
      }))
    : [table];

  const chunks: Chunk[] = [];
  const methods = new Set(table.byPartition ? ['partitions'] : []);
  for (const piece of pieces) {
    const ranges = await rangesOf(scope.connection, piece, table.key, sizing, blocksAllowed);
    const rows = estimateRows(piece.storage);
    const [first] = ranges;
    if (first) methods.add('key' in first ? `key ranges on ${first.key.join(', ')}` : 'block ranges');
    for (const range of first ? ranges : [null]) {
      const handle: ChunkHandle = { origin: piece.origin, range };
      const estimatedRows = rows && Math.round(rows / Math.max(ranges.length, 1));
      chunks.push({
        id: String(chunks.length + 1),
        label: label(range),
        partition: piece.partition,
        estimatedRows,
        handle,
      });
    }
  }
  return { method: [...methods].join(', ') || 'whole', resumable: !methods.has('block ranges'), chunks };
}
